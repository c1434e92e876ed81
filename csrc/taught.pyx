"""Candidates for a taught finder, and a coarse picture of each with the ink around it.

A candidate is one or two runs of consecutive segments, as a row (first, past, first, past).
"""

import numpy as np

from libc.math cimport INFINITY, fabs, fabsf, log, sqrt, sqrtf
from libc.string cimport memcpy, memset

cdef enum:
    CHORDS = 8
    OWN = 8  # cells along a side of the candidate's own picture
    AROUND = 6
    OWN_IMAGES = 5  # four orientations, and turning
    AROUND_IMAGES = 6  # the same, and stroke ends
    PICTURES = OWN_IMAGES * OWN * OWN + AROUND_IMAGES * AROUND * AROUND
    MEASURES = 12
    GLANCES = 15
    ROW = OWN + 3
    LAYER = 4 * ROW * ROW  # a canvas has a layer of orientations, and one of turning and ends
    MOST_NEIGHBOURS = 128  # segments; these two caps keep the work linear on any ink
    MOST_PARTNERS = 4

OWN_SHAPE, AROUND_SHAPE = (OWN_IMAGES, OWN, OWN), (AROUND_IMAGES, AROUND, AROUND)
FEATURES, GLANCE_FEATURES = PICTURES + MEASURES, GLANCES


cdef struct Box:
    double left, top, right, bottom, length


cdef Box NOTHING = Box(INFINITY, INFINITY, -INFINITY, -INFINITY, 0)


cdef struct Frame:
    # A point's cell is its offset from (x, y) times (across, down), from the middle of the picture.
    double x, y, across, down
    int side


cdef inline Box united(Box a, Box b) noexcept nogil:
    return Box(
        min(a.left, b.left), min(a.top, b.top), max(a.right, b.right), max(a.bottom, b.bottom),
        a.length + b.length,
    )


cdef inline double diagonal(Box box) noexcept nogil:
    return sqrt((box.right - box.left) ** 2 + (box.bottom - box.top) ** 2)


cdef inline double gap(Box a, Box b) noexcept nogil:
    """Negative where the boxes overlap."""
    return max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom)


cdef inline double overhang(Box a, Box b) noexcept nogil:
    """How far `b` sticks out of `a`."""
    return max(a.left - b.left, b.right - a.right, a.top - b.top, b.bottom - a.bottom)


cdef inline void dab(float* canvas, int side, float x, float y, const float* amounts) noexcept nogil:
    """Add four channels at once. The canvas has a border of one cell, so that no neighbour needs a test."""
    if not (-1 < x < side and -1 < y < side):
        return
    cdef int column = <int>(x + 1), row = <int>(y + 1), k
    cdef float right = x + 1 - column, lower = y + 1 - row, left = 1 - right, upper = 1 - lower
    cdef float[4] own
    cdef float* cell = canvas + 4 * (row * ROW + column)
    memcpy(own, amounts, sizeof(own))
    for k in range(4):
        cell[k] += own[k] * (upper * left)
    for k in range(4):
        cell[4 + k] += own[k] * (upper * right)
    for k in range(4):
        cell[4 * ROW + k] += own[k] * (lower * left)
    for k in range(4):
        cell[4 * ROW + 4 + k] += own[k] * (lower * right)


cdef inline void develop(const float* canvas, int side, int images, float* out) noexcept nogil:
    """Copy the cells out image by image, and temper them, so that ink traced twice counts little more."""
    cdef Py_ssize_t image, row, column
    for image in range(images):
        for row in range(side):
            for column in range(side):
                out[(image * side + row) * side + column] = canvas[
                    (image >> 2) * LAYER + 4 * ((row + 1) * ROW + column + 1) + (image & 3)
                ]
    for row in range(images * side * side):
        out[row] = sqrtf((out[row] if out[row] < 2 else <float>2) + <float>0.04) - <float>0.2


cdef inline void chord(float* images, int side, float x, float y, float dx, float dy, float length) noexcept nogil:
    """Share a straight piece of ink between the two orientations on either side of its own."""
    cdef float enter = 0, leave = 1, a, b
    if max(x, x + dx) < -1 or min(x, x + dx) > side or max(y, y + dy) < -1 or min(y, y + dy) > side:
        return
    if length > 2:
        if dx != 0:
            a, b = (-1 - x) / dx, (side - x) / dx
            enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
        if dy != 0:
            a, b = (-1 - y) / dy, (side - y) / dy
            enter, leave = max(enter, min(a, b)), min(leave, max(a, b))
    cdef float shown = (leave - enter) * length
    if not 0 < shown < 4 * side:
        return
    cdef int steps = <int>shown + 1, step
    cdef float slope = min(fabsf(dx), fabsf(dy)) / max(fabsf(dx), fabsf(dy))
    cdef float amount = shown / steps, slanted = amount * slope * (<float>1.35 - <float>0.35 * slope)
    cdef float level = (amount - slanted) * (fabsf(dx) > fabsf(dy)), falling = slanted * (dx * dy > 0)
    cdef float[4] amounts = [level, falling, amount - slanted - level, slanted - falling]
    cdef float stride = (leave - enter) / steps, t = enter + stride / 2
    for step in range(steps):
        dab(images, side, x + t * dx, y + t * dy, amounts)
        t += stride


cdef class Scene:
    """Segments in drawing order, each as evenly spaced samples of its ink."""

    cdef const double[:, :, ::1] samples
    cdef const unsigned char[::1] is_arc
    cdef Py_ssize_t[::1] stroke_of, starts
    cdef double[:, ::1] segment_boxes, stroke_boxes
    cdef Py_ssize_t strokes, reach

    def __init__(self, samples, const double[::1] lengths, is_arc, stroke_ids, Py_ssize_t reach):
        """Strokes that were drawn more than `reach` strokes apart are not looked at together."""
        self.samples, self.is_arc, self.reach = samples, is_arc.view(np.uint8), reach
        cdef Py_ssize_t count = self.samples.shape[0], k, i
        if samples.shape[1:] != (CHORDS + 1, 2) or not count == len(lengths) == len(is_arc) == len(stroke_ids):
            raise ValueError("the columns do not describe the same segments")
        cdef const Py_ssize_t[:] ids = stroke_ids
        self.stroke_of, self.starts = np.empty(count, np.intp), np.empty(count + 1, np.intp)
        self.segment_boxes, self.stroke_boxes = np.empty((count, 5)), np.empty((count, 5))
        cdef Box box
        cdef double x, y
        self.strokes = 0
        for k in range(count):
            box = NOTHING
            for i in range(CHORDS + 1):
                x, y = self.samples[k, i, 0], self.samples[k, i, 1]
                box = united(box, Box(x, y, x, y, 0))
            box.length = lengths[k]
            (<Box*>&self.segment_boxes[k, 0])[0] = box
            if k == 0 or ids[k] != ids[k - 1]:
                self.starts[self.strokes] = k
                self.strokes += 1
            else:
                box = united(box, self.stroke_box(self.strokes - 1))
            (<Box*>&self.stroke_boxes[self.strokes - 1, 0])[0] = box
            self.stroke_of[k] = self.strokes - 1
        self.starts[self.strokes] = count

    cdef inline Box segment_box(self, Py_ssize_t k) noexcept nogil:
        return (<Box*>&self.segment_boxes[k, 0])[0]

    cdef inline Box stroke_box(self, Py_ssize_t stroke) noexcept nogil:
        return (<Box*>&self.stroke_boxes[stroke, 0])[0]

    cdef inline bint opens_stroke(self, Py_ssize_t k) noexcept nogil:
        return k == self.stroke_of.shape[0] or self.starts[self.stroke_of[k]] == k

    cdef inline bint leads_away(self, Py_ssize_t k, Box box) noexcept nogil:
        """Whether segment k could be a wire that leaves `box`."""
        return not self.is_arc[k] and overhang(box, self.segment_box(k)) > 0.2 * diagonal(box)

    def candidates(self, Py_ssize_t most_segments, Py_ssize_t most_strokes, double thinnest, double least, double most):
        """List the runs whose length over diagonal is from `least` to `most`, in a box no thinner than given.

        A run starts or ends inside a stroke only where a line leads away. Whole strokes also pair with one
        or two small strokes nearby that were drawn at another time.
        """
        cdef list rows = []
        cdef Py_ssize_t count = self.stroke_of.shape[0], first, last, held
        cdef Box box
        cdef bint starts_clean
        for first in range(count):
            starts_clean = self.opens_stroke(first)
            if not starts_clean and self.is_arc[first - 1]:
                continue
            box = NOTHING
            for last in range(first, min(first + most_segments, count)):
                held = self.stroke_of[last] - self.stroke_of[first] + 1
                box = united(box, self.segment_box(last))
                if held > most_strokes:
                    break
                if not (starts_clean or self.leads_away(first - 1, box)):
                    break
                if self.opens_stroke(last + 1):
                    if starts_clean and held < most_strokes and box.length > 0.6 * least * diagonal(box):
                        self.add_pairs(rows, first, last + 1, box, thinnest, least, most)
                elif not self.leads_away(last + 1, box):
                    continue
                if fits(box, thinnest, least, most):
                    rows += (first, last + 1, 0, 0)
        return np.array(rows, np.intp).reshape(-1, 4)

    cdef add_pairs(self, list rows, Py_ssize_t first, Py_ssize_t past, Box box, double thinnest, double least, double most):
        cdef Py_ssize_t opening = self.stroke_of[first], closing = self.stroke_of[past - 1]
        cdef Py_ssize_t away, side, stroke, taken, other, found = 0
        cdef double size = diagonal(box)
        cdef Box partner
        for away in range(2, min(self.reach, self.strokes)):
            for side in range(2):
                stroke = closing + away if side else opening - away
                partner = NOTHING
                for taken in range(2):
                    other = stroke + taken if side else stroke - taken
                    if not 0 <= other < self.strokes or gap(box, self.stroke_box(other)) > 0.25 * size:
                        break
                    partner = united(partner, self.stroke_box(other))
                    # Only the larger run takes the smaller, so that no pair is listed twice.
                    if partner.length >= box.length or overhang(box, partner) > 0.6 * size:
                        break
                    if fits(united(box, partner), thinnest, least, most):
                        rows += (first, past, self.starts[min(stroke, other)], self.starts[max(stroke, other) + 1])
                        found += 1
            if found >= MOST_PARTNERS:
                return

    cdef check(self, const Py_ssize_t[:, ::1] candidates):
        cdef Py_ssize_t k, count = self.stroke_of.shape[0]
        for k in range(candidates.shape[0]):
            if candidates.shape[1] != 4 or not (
                0 <= candidates[k, 0] < candidates[k, 1] <= count and 0 <= candidates[k, 2] <= candidates[k, 3] <= count
            ):
                raise ValueError(f"candidate {k} is not two runs of these segments")

    def glance(self, const Py_ssize_t[:, ::1] candidates):
        """Return a few quick measures of each candidate, which no quarter turn changes."""
        self.check(candidates)
        result = np.zeros((candidates.shape[0], GLANCES), np.float32)
        cdef float[:, ::1] out = result
        cdef Py_ssize_t k
        with nogil:
            for k in range(candidates.shape[0]):
                self.glance_at(&candidates[k, 0], &out[k, 0])
        return result

    def diagonals(self, const Py_ssize_t[:, ::1] candidates):
        self.check(candidates)
        return np.array([diagonal(self.box_of(&candidates[k, 0])) for k in range(candidates.shape[0])])

    cdef Box box_of(self, const Py_ssize_t* runs) noexcept nogil:
        cdef Box box = NOTHING
        cdef Py_ssize_t part, k
        for part in range(2):
            for k in range(runs[2 * part], runs[2 * part + 1]):
                box = united(box, self.segment_box(k))
        return box

    cdef void glance_at(self, const Py_ssize_t* runs, float* out) noexcept nogil:
        cdef Box box = self.box_of(runs), piece
        cdef double wide = box.right - box.left, high = box.bottom - box.top, size = diagonal(box)
        if not size > 1e-150:
            return
        cdef double x = (box.left + box.right) / 2, y = (box.top + box.bottom) / 2, u, v, share
        cdef double across = 2 / max(wide, 0.2 * size), down = 2 / max(high, 0.2 * size)
        cdef double[5] moments = [0, 0, 0, 0, 0]
        cdef Py_ssize_t part, k, i
        for part in range(2):
            for k in range(runs[2 * part], runs[2 * part + 1]):
                piece = self.segment_box(k)
                share = piece.length / box.length
                out[0] += 3 * share * self.is_arc[k]
                out[1] += 3 * share * min(piece.right - piece.left, piece.bottom - piece.top) / (diagonal(piece) + 1e-300)
                out[2] += 3 * share * diagonal(piece) / size
                out[3] += 2 * share * min(diagonal(self.stroke_box(self.stroke_of[k])) / size, 2.0)
                out[4] += 0.3 * self.opens_stroke(k)
                for i in range(1, CHORDS, 3):
                    u, v = (self.samples[k, i, 0] - x) * across, (self.samples[k, i, 1] - y) * down
                    moments[0] += share * u
                    moments[1] += share * v
                    moments[2] += share * u * v
                    moments[3] += share * (u * u + v * v)
                    moments[4] += share * u * u * v * v
        out[0] -= 1.5
        out[2] -= 1.5
        out[3] -= 1.5
        out[5], out[6] = 2 * min(fabs(moments[0]), fabs(moments[1])), 2 * max(fabs(moments[0]), fabs(moments[1])) - 1
        out[7], out[8], out[9] = 3 * fabs(moments[2]) - 0.5, moments[3] - 2, 3 * moments[4] - 1
        out[10], out[11] = 3 * min(wide, high) / max(wide, high) - 2, min(box.length / size, 8.0) - 2.5
        out[12], out[13] = runs[3] > runs[2], 2 - self.opens_stroke(runs[0]) - self.opens_stroke(runs[1])
        out[14] = log(runs[1] - runs[0] + runs[3] - runs[2]) - 1.5

    def describe(self, const Py_ssize_t[:, ::1] candidates):
        """Return the features of each candidate: its own picture, its surroundings and some measures."""
        self.check(candidates)
        result = np.zeros((candidates.shape[0], FEATURES), np.float32)
        cdef float[:, ::1] out = result
        cdef Py_ssize_t k
        with nogil:
            for k in range(candidates.shape[0]):
                self.describe_one(&candidates[k, 0], &out[k, 0])
        return result

    cdef void describe_one(self, const Py_ssize_t* runs, float* out) noexcept nogil:
        cdef Box box = self.box_of(runs)
        cdef Py_ssize_t part, k
        cdef float[2 * LAYER] canvas
        memset(canvas, 0, sizeof(canvas))
        cdef double wide = box.right - box.left, high = box.bottom - box.top, long = max(wide, high)
        if not long > 1e-150:
            return
        wide, high = max(wide, 0.3 * long), max(high, 0.3 * long)
        cdef double x = (box.left + box.right) / 2, y = (box.top + box.bottom) / 2
        cdef Frame own = Frame(x, y, (OWN - 1.4) / wide, (OWN - 1.4) / high, OWN)
        for part in range(2):
            for k in range(runs[2 * part], runs[2 * part + 1]):
                self.draw(k, &own, canvas, k > runs[2 * part])
        develop(canvas, OWN, OWN_IMAGES, out)
        memset(canvas, 0, sizeof(canvas))
        cdef double margin = 0.5 * sqrt(wide * high)
        cdef Frame around = Frame(x, y, AROUND / (wide + 2 * margin), AROUND / (high + 2 * margin), AROUND)
        cdef Box view = Box(x - wide / 2 - margin, y - high / 2 - margin, x + wide / 2 + margin, y + high / 2 + margin, 0)
        cdef double largest = self.draw_neighbours(runs, view, &around, canvas)
        develop(canvas, AROUND, AROUND_IMAGES, out + OWN_IMAGES * OWN * OWN)
        out += PICTURES
        # A quarter turn swaps the first two measures and leaves the rest.
        out[0], out[1] = 2 * max(log(wide / high), 0.0), 2 * max(log(high / wide), 0.0)
        out[2] = min(box.length / diagonal(box), 8.0) - 2.5
        out[3] = runs[3] > runs[2]
        out[4] = 2 - self.opens_stroke(runs[0]) - self.opens_stroke(runs[1])
        out[5] = largest == 0
        out[6] = min(max(0.7 * log(largest / long), -1.0), 2.0) if largest else 0
        self.compare_with_page(self.stroke_of[runs[0]], diagonal(box), out + 7)

    cdef void compare_with_page(self, Py_ssize_t stroke, double size, float* out) noexcept nogil:
        """Count the strokes drawn about the same time by their size, from far smaller to far larger."""
        cdef Py_ssize_t first = max(stroke - 8, 0), past = min(stroke + 11, self.strokes), other
        cdef double ratio
        for other in range(first, past):
            ratio = diagonal(self.stroke_box(other)) / size
            out[(ratio > 0.3) + (ratio > 0.6) + (ratio > 1.5) + (ratio > 3)] += 2.0 / (past - first)

    cdef double draw_neighbours(self, const Py_ssize_t* runs, Box view, const Frame* frame, float* images) noexcept nogil:
        """Draw the other ink in `view`, nearest in time first. Return the size of its largest stroke."""
        cdef Py_ssize_t home = self.stroke_of[runs[0]], step, stroke, k, drawn = 0
        cdef double largest = 0
        cdef bint follows
        for step in range(2 * min(self.reach, self.strokes)):
            stroke = home + (-(step + 1) // 2 if step % 2 else step // 2)
            if not 0 <= stroke < self.strokes or gap(view, self.stroke_box(stroke)) > 0:
                continue
            follows = False
            for k in range(max(self.starts[stroke], min(runs[0], self.starts[stroke + 1]) - 64),
                           min(self.starts[stroke + 1], max(runs[1], self.starts[stroke]) + 64)):
                if runs[0] <= k < runs[1] or runs[2] <= k < runs[3] or gap(view, self.segment_box(k)) > 0:
                    follows = False
                    continue
                self.draw(k, frame, images, follows)
                drawn += 1
                follows, largest = True, max(largest, diagonal(self.stroke_box(stroke)))
                if self.opens_stroke(k):
                    self.mark_end(k, 0, frame, images)
                if self.opens_stroke(k + 1):
                    self.mark_end(k, CHORDS, frame, images)
            if drawn >= MOST_NEIGHBOURS:
                break
        return largest

    cdef inline void mark_end(self, Py_ssize_t k, Py_ssize_t sample, const Frame* frame, float* images) noexcept nogil:
        cdef double middle = (AROUND - 1) / 2.0
        cdef float[4] amounts = [0, 1, 0, 0]
        dab(
            images + LAYER,
            AROUND,
            (self.samples[k, sample, 0] - frame.x) * frame.across + middle,
            (self.samples[k, sample, 1] - frame.y) * frame.down + middle,
            amounts,
        )

    cdef void draw(self, Py_ssize_t k, const Frame* frame, float* images, bint follows) noexcept nogil:
        """Draw segment k. If it `follows` one that was drawn, the turn between the two shows too."""
        cdef const double* p = &self.samples[k, 0, 0]
        cdef Py_ssize_t stride = 1 if self.is_arc[k] or frame.side == OWN else 2, i = 0
        cdef double middle = (frame.side - 1) / 2.0
        cdef float x, y, dx, dy, length, ux = 0, uy = 0
        cdef float[4] turn = [0, 0, 0, 0]
        if follows and not self.opens_stroke(k):
            ux = (p[0] - self.samples[k - 1, CHORDS - 2, 0]) * frame.across
            uy = (p[1] - self.samples[k - 1, CHORDS - 2, 1]) * frame.down
            length = sqrtf(ux * ux + uy * uy) + <float>1e-20
            ux, uy = ux / length, uy / length
        while i < CHORDS:
            x, y = (p[2 * i] - frame.x) * frame.across + middle, (p[2 * i + 1] - frame.y) * frame.down + middle
            dx = (p[2 * (i + stride)] - p[2 * i]) * frame.across
            dy = (p[2 * (i + stride) + 1] - p[2 * i + 1]) * frame.down
            i += stride
            length = sqrtf(dx * dx + dy * dy)
            if not 1e-10 < length < 1e10:
                continue
            chord(images, frame.side, x, y, dx, dy, length)
            dx, dy = dx / length, dy / length
            if ux != 0 or uy != 0:
                turn[0] = sqrtf((dx - ux) * (dx - ux) + (dy - uy) * (dy - uy)) * min(2 * length, <float>1)
                dab(images + LAYER, frame.side, x, y, turn)
            ux, uy = dx, dy


cdef inline bint fits(Box box, double thinnest, double least, double most) noexcept nogil:
    cdef double wide = box.right - box.left, high = box.bottom - box.top, size = diagonal(box)
    return size > 0 and least * size <= box.length <= most * size and min(wide, high) >= thinnest * max(wide, high)
