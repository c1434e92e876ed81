"""Where fitted segments meet, and the counts that describe a window of them (Gennari 2005, 4.3 to 4.5)."""

import numpy as np

from libc.math cimport INFINITY, M_PI, cos, fabs, sin, sqrt

cdef enum:
    CHORDS = 8
    ROOM = 24  # meetings kept for each segment; the cap keeps the work linear on a blot
    MOST_LEADS = 32
    MOST_MEASURED = 256

cdef enum:
    APART, L, T, X

cdef enum:
    STROKES, LINES, ARCS, L_COUNT, T_COUNT, X_COUNT, PARALLEL, PERPENDICULAR, SPREAD
    MEAN_LENGTH, WIDEST_ARC, COLLINEAR, CONNECTIONS, COLUMNS


cdef struct Nearest:
    double square, s, t, x, y


cdef struct Meeting:
    Py_ssize_t other, kind
    double x, y


cdef inline void try_point(Nearest* best, const double* p, const double* a, const double* b, double at, bint swap) noexcept nogil:
    """Improve `best` with the place on ab that is nearest to p, an end of the other chord."""
    cdef double dx = b[0] - a[0], dy = b[1] - a[1], along = (p[0] - a[0]) * dx + (p[1] - a[1]) * dy
    along = 0 if along <= 0 else min(along / (dx * dx + dy * dy), 1.0)
    cdef double x = a[0] + along * dx, y = a[1] + along * dy, square = (p[0] - x) ** 2 + (p[1] - y) ** 2
    if square < best.square:
        best[0] = Nearest(square, along if swap else at, at if swap else along, (x + p[0]) / 2, (y + p[1]) / 2)


cdef Nearest between_chords(const double* a, const double* b, const double* c, const double* d) noexcept nogil:
    cdef double ux = b[0] - a[0], uy = b[1] - a[1], vx = d[0] - c[0], vy = d[1] - c[1], cross = ux * vy - uy * vx, s, t
    if cross != 0:
        s, t = ((c[0] - a[0]) * vy - (c[1] - a[1]) * vx) / cross, ((c[0] - a[0]) * uy - (c[1] - a[1]) * ux) / cross
        if 0 <= s <= 1 and 0 <= t <= 1:
            return Nearest(0, s, t, a[0] + s * ux, a[1] + s * uy)
    cdef Nearest best = Nearest(INFINITY, 0, 0, 0, 0)
    try_point(&best, a, c, d, 0, False)
    try_point(&best, b, c, d, 1, False)
    try_point(&best, c, a, b, 0, True)
    try_point(&best, d, a, b, 1, True)
    return best


cdef class Meetings:
    """The intersections among segments. A window is the segments from `first` up to `past`."""

    cdef const double[:, :, ::1] fitted
    cdef const double[::1] lengths, sweeps
    cdef const Py_ssize_t[:] strokes
    cdef double[:, :, ::1] shape
    cdef double[:, ::1] boxes, headings
    cdef Py_ssize_t[::1] counts
    cdef unsigned char[:, ::1] store
    cdef Py_ssize_t count
    cdef double tolerance, end_share, parallel, perpendicular, collinear

    def __init__(self, segments, double tolerance, double end_share, double parallel_deg, double collinear_deg):
        self.fitted, self.lengths, self.sweeps = segments.fitted, segments.lengths, segments.sweeps
        self.strokes, self.count = segments.runs[:, 0], len(segments.runs)
        if segments.fitted.shape != (self.count, CHORDS + 1, 2) or not self.count == len(self.lengths) == len(self.sweeps):
            raise ValueError("the columns do not describe the same segments")
        self.tolerance, self.end_share = tolerance, end_share
        self.parallel, self.perpendicular = cos(parallel_deg * M_PI / 180), sin(parallel_deg * M_PI / 180)
        self.collinear = cos(collinear_deg * M_PI / 180)
        self.shape, self.counts = segments.fitted.copy(), np.zeros(self.count, np.intp)
        boxes = np.empty((self.count, 4))
        self.boxes, self.headings = boxes, np.empty((self.count, 2))
        self.store = np.empty((self.count, ROOM * sizeof(Meeting)), np.uint8)
        cdef Py_ssize_t k, other
        for k in range(self.count):
            self.survey(k)
        cdef Py_ssize_t[::1] order = np.argsort(boxes[:, 0], kind="stable")
        with nogil:
            for k in range(self.count):
                for other in range(k + 1, self.count):
                    if self.boxes[order[other], 0] > self.boxes[order[k], 2] or self.counts[order[k]] == ROOM:
                        break
                    self.meet(order[k], order[other])

    cdef inline Meeting* of(self, Py_ssize_t k) noexcept nogil:
        return <Meeting*>&self.store[k, 0]

    cdef void survey(self, Py_ssize_t k) noexcept nogil:
        """Note the direction of segment k, and a box that holds all that can meet it."""
        cdef Py_ssize_t axis, i
        cdef double low, high, margin = self.tolerance * self.lengths[k]
        for axis in range(2):
            low = high = self.shape[k, 0, axis]
            for i in range(1, CHORDS + 1):
                low, high = min(low, self.shape[k, i, axis]), max(high, self.shape[k, i, axis])
            self.boxes[k, axis], self.boxes[k, 2 + axis] = low - margin, high + margin
        cdef double dx = self.fitted[k, CHORDS, 0] - self.fitted[k, 0, 0]
        cdef double dy = self.fitted[k, CHORDS, 1] - self.fitted[k, 0, 1], chord = sqrt(dx * dx + dy * dy) or 1.0
        self.headings[k, 0], self.headings[k, 1] = dx / chord, dy / chord

    cdef void meet(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
        cdef Py_ssize_t axis, i, j
        for axis in range(2):
            if self.boxes[a, axis] > self.boxes[b, 2 + axis] or self.boxes[b, axis] > self.boxes[a, 2 + axis]:
                return
        if self.counts[a] == ROOM or self.counts[b] == ROOM:
            return
        cdef Py_ssize_t parts_a = CHORDS if self.sweeps[a] else 1, parts_b = CHORDS if self.sweeps[b] else 1
        cdef Py_ssize_t step_a = CHORDS // parts_a, step_b = CHORDS // parts_b
        cdef Nearest best = Nearest(INFINITY, 0, 0, 0, 0), near
        for i in range(parts_a):
            for j in range(parts_b):
                near = between_chords(
                    &self.shape[a, i, 0], &self.shape[a, i + step_a, 0], &self.shape[b, j, 0], &self.shape[b, j + step_b, 0]
                )
                if near.square < best.square:
                    best = Nearest(near.square, (i + near.s) / parts_a, (j + near.t) / parts_b, near.x, near.y)
        # Neighbours in a stroke share a point, whatever gap their fits leave.
        cdef bint joined = (a - b == 1 or b - a == 1) and self.strokes[a] == self.strokes[b]
        if not joined and best.square > (self.tolerance * min(self.lengths[a], self.lengths[b])) ** 2:
            return
        cdef Py_ssize_t kind = L
        if not joined:
            kind += (fabs(best.s - 0.5) < 0.5 - self.end_share) + (fabs(best.t - 0.5) < 0.5 - self.end_share)
        self.of(a)[self.counts[a]], self.of(b)[self.counts[b]] = Meeting(b, kind, best.x, best.y), Meeting(a, kind, best.x, best.y)
        self.counts[a] += 1
        self.counts[b] += 1

    cdef check(self, Py_ssize_t first, Py_ssize_t past):
        if not 0 <= first < past <= self.count:
            raise ValueError(f"there are no segments {first} to {past}")

    def stretch(self, Py_ssize_t k, double at_start, double at_end):
        """Lengthen segment k at each end by a share of its fitted length (negative shortens), and meet again."""
        self.check(k, k + 1)
        cdef Py_ssize_t i, j, other, axis, part
        cdef double place
        for i in range(self.counts[k]):
            other = self.of(k)[i].other
            for j in range(self.counts[other]):
                if self.of(other)[j].other == k:
                    self.counts[other] -= 1
                    self.of(other)[j] = self.of(other)[self.counts[other]]
                    break
        self.counts[k] = 0
        for i in range(CHORDS + 1):
            place = i * (1 + at_start + at_end) - at_start * CHORDS
            part = <Py_ssize_t>min(max(place, 0.0), CHORDS - 1.0) if place == place else 0
            for axis in range(2):
                self.shape[k, i, axis] = self.fitted[k, part, axis] + (place - part) * (
                    self.fitted[k, part + 1, axis] - self.fitted[k, part, axis]
                )
        self.survey(k)
        for other in range(self.count):
            if other != k:
                self.meet(k, other)

    def joins(self):
        """Return how each segment meets the one drawn before it: 0 not at all, 1 L, 2 T, 3 X."""
        result = np.zeros(self.count, np.intp)
        cdef Py_ssize_t[::1] out = result
        cdef Py_ssize_t k, i
        for k in range(self.count):
            for i in range(self.counts[k]):
                if self.of(k)[i].other == k - 1:
                    out[k] = self.of(k)[i].kind
        return result

    def connections(self, Py_ssize_t first, Py_ssize_t past):
        """Return the places where other segments meet a window."""
        self.check(first, past)
        cdef Meeting leads[MOST_LEADS]
        cdef Py_ssize_t i, count = self.distinct(leads, self.find_leads(first, past, leads), first, past)
        return [(leads[i].x, leads[i].y) for i in range(count)]

    cdef Py_ssize_t find_leads(self, Py_ssize_t first, Py_ssize_t past, Meeting* leads) noexcept nogil:
        """List one meeting for each segment outside the window that meets it."""
        cdef Py_ssize_t k, i, j, count = 0
        cdef Meeting meeting
        for k in range(first, past):
            for i in range(self.counts[k]):
                meeting = self.of(k)[i]
                if first <= meeting.other < past or count == MOST_LEADS:
                    continue
                for j in range(count):
                    if leads[j].other == meeting.other:
                        break
                else:
                    leads[count] = meeting
                    count += 1
        return count

    cdef Py_ssize_t distinct(self, Meeting* leads, Py_ssize_t count, Py_ssize_t first, Py_ssize_t past) noexcept nogil:
        """Keep one of the leads that arrive at the same place: together they are one connection."""
        cdef Py_ssize_t i, j, kept = 0
        cdef double longest = 0
        for i in range(first, past):
            longest = max(longest, self.lengths[i])
        for i in range(count):
            for j in range(kept):
                if (leads[i].x - leads[j].x) ** 2 + (leads[i].y - leads[j].y) ** 2 <= (0.15 * longest) ** 2:
                    break
            else:
                leads[kept] = leads[i]
                kept += 1
        return kept

    cdef inline double alignment(self, Py_ssize_t k, double x, double y) noexcept nogil:
        return fabs(self.headings[k, 0] * x + self.headings[k, 1] * y)

    cdef bint has_collinear(self, const Meeting* leads, Py_ssize_t count) noexcept nogil:
        """Whether two lines continue each other, with both their meetings between their middles."""
        cdef Py_ssize_t i, j, a, b
        cdef double dx, dy, apart
        for i in range(count):
            for j in range(i):
                a, b = leads[i].other, leads[j].other
                dx = self.fitted[b, CHORDS // 2, 0] - self.fitted[a, CHORDS // 2, 0]
                dy = self.fitted[b, CHORDS // 2, 1] - self.fitted[a, CHORDS // 2, 1]
                apart = sqrt(dx * dx + dy * dy)
                if (
                    self.sweeps[a] == self.sweeps[b] == 0
                    and apart > (self.lengths[a] + self.lengths[b]) / 2
                    and self.alignment(a, self.headings[b, 0], self.headings[b, 1]) >= self.collinear
                    and max(self.alignment(a, dx, dy), self.alignment(b, dx, dy)) >= self.collinear * apart
                ):
                    return True
        return False

    cdef double spread(self, Py_ssize_t first, Py_ssize_t past) noexcept nogil:
        """The mean distance between the segments' ends, over the largest."""
        cdef Py_ssize_t i, j, ends = 2 * (past - first)
        cdef double total = 0, largest = 0, distance
        cdef const double* a
        cdef const double* b
        for i in range(ends):
            a = &self.fitted[first + i // 2, CHORDS * (i % 2), 0]
            for j in range(i):
                b = &self.fitted[first + j // 2, CHORDS * (j % 2), 0]
                distance = sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)
                total, largest = total + distance, max(largest, distance)
        return total / (ends * (ends - 1) / 2.0) / largest if largest else 0

    cdef void measure_one(self, Py_ssize_t first, Py_ssize_t past, double* row) noexcept nogil:
        cdef Py_ssize_t k, i, count
        cdef double alignment
        cdef Meeting leads[MOST_LEADS]
        for k in range(first, past):
            row[STROKES] += k == first or self.strokes[k] != self.strokes[k - 1]
            row[ARCS if self.sweeps[k] else LINES] += 1
            row[MEAN_LENGTH] += self.lengths[k] / (past - first)
            row[WIDEST_ARC] = max(row[WIDEST_ARC], fabs(self.sweeps[k]))
            for i in range(self.counts[k]):
                if first <= self.of(k)[i].other < k:
                    row[L_COUNT + self.of(k)[i].kind - L] += 1
            for i in range(max(first, k - MOST_MEASURED), k):
                if self.sweeps[k] == self.sweeps[i] == 0:
                    alignment = self.alignment(k, self.headings[i, 0], self.headings[i, 1])
                    row[PARALLEL] += alignment >= self.parallel
                    row[PERPENDICULAR] += alignment <= self.perpendicular
        row[SPREAD] = self.spread(first, min(past, first + MOST_MEASURED))
        count = self.find_leads(first, past, leads)
        row[COLLINEAR] = self.has_collinear(leads, count)
        row[CONNECTIONS] = self.distinct(leads, count, first, past)

    def measure(self, const Py_ssize_t[:, ::1] windows):
        """Return a row for each window: the nine features, mean length, widest arc, collinearity, connections."""
        if windows.shape[1] != 2:
            raise ValueError("a window is a first segment and one past the last")
        cdef Py_ssize_t k
        for k in range(windows.shape[0]):
            self.check(windows[k, 0], windows[k, 1])
        result = np.zeros((windows.shape[0], COLUMNS))
        cdef double[:, ::1] out = result
        with nogil:
            for k in range(windows.shape[0]):
                self.measure_one(windows[k, 0], windows[k, 1], &out[k, 0])
        return result
