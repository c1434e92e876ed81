"""The shaft and the heads of a connector. Distances are in units of half a usual shape's short side."""

import numpy as np

from libc.math cimport INFINITY, fabs

include "plane.pxi"

cdef double LARGEST_HEAD = 1.6, WIDEST_GAP = 1.6
cdef enum:
    MOST_PARTS = 16

cdef struct Line:
    point* start
    Py_ssize_t count, step

cdef enum Use:
    UNUSED, SHAFT, BARB, VEE

cdef struct Connector:
    Line parts[MOST_PARTS]
    Py_ssize_t stroke[MOST_PARTS]
    Use use[MOST_PARTS]
    point tip[MOST_PARTS]
    int count
    Line shaft  # in the middle of a buffer, so that it can grow at either end
    double ink[2]


cdef inline point at(Line line, Py_ssize_t k) noexcept nogil:
    return line.start[k * line.step]


cdef inline point end_of(Line line) noexcept nogil:
    return at(line, line.count - 1)


cdef inline Line backward(Line line) noexcept nogil:
    line.start, line.step = line.start + (line.count - 1) * line.step, -line.step
    return line


cdef inline Line toward(const Connector* c, int side) noexcept nogil:
    return c.shaft if side else backward(c.shaft)


cdef double length(Line line, Py_ssize_t first) noexcept nogil:
    cdef double total = 0
    cdef Py_ssize_t k
    for k in range(first + 1, line.count):
        total += size(at(line, k) - at(line, k - 1))
    return total


cdef double gap_to(Line line, point place) noexcept nogil:
    cdef double gap = INFINITY
    cdef Py_ssize_t k
    for k in range(line.count):
        gap = min(gap, size(at(line, k) - place))
    return gap


cdef inline double cosine(point a, point b) noexcept nogil:
    return seen_from(direction(a), direction(b)).real


cdef point heading(Line line) noexcept nogil:
    """Return the way that a line arrives at its end, past any wobble."""
    cdef Py_ssize_t k = line.count - 1
    while k and size(end_of(line) - at(line, k)) <= 0.4:
        k -= 1
    return direction(end_of(line) - at(line, k))


cdef double cut_head(Line* whole) noexcept nogil:
    """Cut off a head that was drawn without lifting the pen, and return its length. A hook has none."""
    cdef Line line = whole[0]
    cdef Py_ssize_t k, j, tip = 0, turns = 0
    cdef double turn, reach, drawn
    cdef point corner
    for k in range(line.count - 2, 0, -1):
        corner = at(line, k)
        if size(corner - end_of(line)) > 1.5 * LARGEST_HEAD:
            break
        turn = cosine(corner - at(line, k - 1), at(line, k + 1) - corner)
        if turn < -0.25:
            reach = 0
            for j in range(k, line.count):
                reach = max(reach, size(at(line, j) - corner))
            # A long leg at not much past a right angle is a bend of the shaft.
            if reach < min(LARGEST_HEAD, 0.8 * size(corner - at(line, 0))) and (turn <= -0.5 or reach <= 0.6):
                tip, turns = k, turns + 1
    if not tip:
        return 0
    whole.count, drawn = tip + 1, length(line, tip)
    return 0 if turns < 2 and drawn < max(0.06 * length(line, 0), 0.25) else drawn


cdef bint is_vee(Connector* c, int part) noexcept nogil:
    """Say whether a stroke is a V with the end of another stroke between its barbs, and note its tip."""
    cdef Line line = c.parts[part], shaft
    cdef point first = at(line, 0), last = end_of(line), tip = first, axis, behind
    cdef Py_ssize_t k
    for k in range(line.count):
        if size(at(line, k) - first) + size(at(line, k) - last) > size(tip - first) + size(tip - last):
            tip = at(line, k)
    cdef double least = min(size(tip - first), size(tip - last)), most = max(size(tip - first), size(tip - last))
    if not 0 < most <= 1.3 * LARGEST_HEAD or least < 0.3 * most or size(last - first) > 0.93 * (least + most):
        return False
    c.tip[part], axis = tip, direction(direction(tip - first) + direction(tip - last))
    for k in range(2 * c.count):
        shaft = backward(c.parts[k // 2]) if k & 1 else c.parts[k // 2]
        behind = seen_from(axis, tip - end_of(shaft)) * (1 / most)
        if k // 2 != part and fabs(behind.imag) < 0.45 and -0.4 < behind.real < 1.4:
            if cosine(axis, heading(shaft)) > 0.75 and length(shaft, 0) > 0.4 * most:
                return True
    return False


cdef void append(Connector* c, int side, point place) noexcept nogil:
    c.shaft.start -= 1 - side
    c.shaft.start[c.shaft.count if side else 0] = place
    c.shaft.count += 1


cdef bint extend(Connector* c) noexcept nogil:
    """Add to the shaft the stroke that best goes on from one of its ends, if any does."""
    cdef int side, part, best_side = 0, best_part = -1
    cdef double gap, reach, turn, ink, best_ink = 0, least_cost = INFINITY
    cdef bint is_straight_on, is_long
    cdef point end, way
    cdef Line line, best
    cdef Py_ssize_t k
    for side in range(1, -1, -1):
        end, way = end_of(toward(c, side)), heading(toward(c, side))
        for part in range(c.count):
            if c.use[part] != UNUSED:
                continue
            line = c.parts[part]
            if size(end_of(line) - end) < size(at(line, 0) - end):
                line = backward(line)
            ink = cut_head(&line)
            gap, reach, turn = size(at(line, 0) - end), size(end_of(line) - end), cosine(way, end_of(line) - end)
            if gap >= WIDEST_GAP or gap - 0.3 * min(reach, 3.0) >= least_cost:
                continue
            is_straight_on = turn > 0.75 and reach > max(1.3 * gap, 0.15)
            is_long = reach > 2 * LARGEST_HEAD and gap_to(c.shaft, end_of(line)) > LARGEST_HEAD
            if is_straight_on or is_long or (turn > -0.35 and reach > 0.5 + gap):
                # Where the stroke begins on the shaft's end, or by going over the shaft again, that is dropped.
                while line.count > 1 and (
                    size(at(line, 0) - end) < 0.2 or (is_straight_on and cosine(way, at(line, 0) - end) < 0)
                ):
                    line.start, line.count = line.start + line.step, line.count - 1
                least_cost, best, best_ink, best_side, best_part = gap - 0.3 * min(reach, 3.0), line, ink, side, part
    if best_part < 0:
        return False
    c.use[best_part], c.ink[best_side] = SHAFT, best_ink
    for k in range(best.count):
        append(c, best_side, at(best, k))
    return True


cdef void add_barb(Connector* c, int part) noexcept nogil:
    """Count a stroke at an end as part of its head, unless it only goes over the shaft again."""
    cdef Line line = c.parts[part]
    cdef int side = gap_to(line, end_of(c.shaft)) <= gap_to(line, at(c.shaft, 0))
    cdef point end = end_of(toward(c, side)), way = heading(toward(c, side))
    cdef double aside = 0, chord = size(end_of(line) - at(line, 0))
    cdef Py_ssize_t k
    for k in range(line.count):
        aside = max(aside, fabs(seen_from(way, at(line, k) - end).imag))
    if gap_to(line, end) < 0.8 and 0.12 * chord < aside and chord < 2 * LARGEST_HEAD:
        c.use[part] = BARB
        c.ink[side] += length(line, 0)


cdef void add_vee(Connector* c, int part) noexcept nogil:
    """Count a V as the head of the nearer end, and carry the shaft on to its tip."""
    cdef int side = size(c.tip[part] - end_of(c.shaft)) <= size(c.tip[part] - at(c.shaft, 0))
    cdef point onward = c.tip[part] - end_of(toward(c, side))
    if size(onward) > 1.5 * LARGEST_HEAD:
        c.use[part] = UNUSED
        return
    c.ink[side] += length(c.parts[part], 0)
    if size(onward) > 0.15 and cosine(onward, heading(toward(c, side))) > 0.7:
        append(c, side, c.tip[part])


cdef void trace_route(Connector* c, point* middle, bint begins_with_shaft) noexcept nogil:
    cdef int part, first = -1
    cdef Py_ssize_t k
    for part in range(c.count - 1, -1, -1):
        c.use[part] = VEE if (part or (first >= 0 and not begins_with_shaft)) and is_vee(c, part) else UNUSED
        if c.use[part] == UNUSED:
            first = part
    cdef Line line = c.parts[first]
    c.use[first], c.ink[1] = SHAFT, cut_head(&line)
    line = backward(line)
    c.ink[0], c.shaft = cut_head(&line), Line(middle, 0, 1)
    for k in range(line.count):
        append(c, 0, at(line, k))
    while extend(c):
        pass
    for part in range(c.count):
        if c.use[part] == UNUSED:
            add_barb(c, part)
    for part in range(c.count):
        if c.use[part] == VEE:
            add_vee(c, part)


cdef void take_largest(Connector* c, point[::1] points, const Py_ssize_t[::1] offsets, list strokes):
    """Fill in the parts, those that reach farthest first. The first stroke drawn is likelier to be the shaft."""
    cdef double spans[MOST_PARTS]
    cdef double span
    cdef Line line
    cdef Py_ssize_t stroke
    cdef int place
    c.count = 0
    for stroke in strokes:
        line = Line(&points[offsets[stroke]], offsets[stroke + 1] - offsets[stroke], 1)
        span = size(end_of(line) - at(line, 0)) * (1.0 if c.count else 1.4) + 0.1 * length(line, 0)
        if c.count == MOST_PARTS and span <= spans[MOST_PARTS - 1]:
            continue
        c.count = min(c.count + 1, <int>MOST_PARTS)
        place = c.count - 1
        while place and spans[place - 1] < span:
            spans[place], c.parts[place], c.stroke[place] = spans[place - 1], c.parts[place - 1], c.stroke[place - 1]
            place -= 1
        spans[place], c.parts[place], c.stroke[place] = span, line, stroke


def routes(point[::1] points, const Py_ssize_t[::1] offsets, list connectors):
    cdef Py_ssize_t room = points.shape[0] + MOST_PARTS, k
    cdef point[::1] buffer = np.empty(2 * room + 1, np.complex128)
    cdef Connector c
    cdef list found = [], strokes, unused
    cdef bint has_stray
    cdef int part
    for strokes in connectors:
        take_largest(&c, points, offsets, strokes)
        trace_route(&c, &buffer[room], c.stroke[0] == strokes[0])
        unused, has_stray = [], False
        for part in range(c.count):
            if c.use[part] == UNUSED:
                unused.append(c.stroke[part])
                has_stray |= max(gap_to(c.shaft, at(c.parts[part], 0)), gap_to(c.shaft, end_of(c.parts[part]))) > WIDEST_GAP
        found.append((
            [at(c.shaft, k) for k in range(c.shaft.count)],
            length(c.shaft, 0),
            c.ink[0] if c.ink[0] > 0.15 else 0.0,
            c.ink[1] if c.ink[1] > 0.15 else 0.0,
            unused if has_stray else [],
        ))
    return found
