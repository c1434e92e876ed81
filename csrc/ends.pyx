"""What each end of a connector looks like, and how it lies to the shapes and connectors near it."""

import numpy as np

from libc.math cimport INFINITY, fabs

include "plane.pxi"

cdef enum:
    # The slots of an end: "nothing", then the nearest shapes, then the nearest other connectors.
    FIRST_SHAPE = 1
    FIRST_CONNECTOR = 3
    SLOTS = 6
    FEATURES = 47
    EMPTY = -1

cdef struct Item:
    double x0, y0, x1, y1
    Py_ssize_t first, last  # its earliest and latest stroke
    int strokes, heads, tails, plain  # the last three count the connector ends that are on a shape

cdef struct End:
    point at, heading, course
    double head, length, close_ink, near_ink, left, right
    Py_ssize_t item[SLOTS]
    double gap[SLOTS]
    point foot[SLOTS]
    point tangent[SLOTS]


cdef point behind(const point* line, Py_ssize_t count, Py_ssize_t step, double distance) noexcept nogil:
    """Return the place that lies `distance` along a route, or its far end."""
    cdef double leg
    for _ in range(count - 1):
        leg = size(line[step] - line[0])
        if leg > distance:
            return line[0] + (line[step] - line[0]) * (distance / leg)
        line, distance = line + step, distance - leg
    return line[0]


cdef void set_out(End* end, const point* line, Py_ssize_t count, Py_ssize_t step) noexcept nogil:
    cdef Py_ssize_t k
    end.at = line[0]
    end.heading = direction(end.at - behind(line, count, step, 0.6))
    end.course = direction(end.at - behind(line, count, step, 1.8))
    for k in range(count - 1):
        end.length += size(line[(k + 1) * step] - line[k * step])
    for k in range(SLOTS):
        end.item[k], end.gap[k] = EMPTY, INFINITY


cdef void measure_own_ink(End* end, const point* path, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
    cdef point z
    cdef Py_ssize_t p
    for p in range(first, last + 1):
        z = seen_from(end.heading, path[p] - end.at)
        if size(z) < 0.9:
            end.near_ink += 1
            end.close_ink += size(z) < 0.4
            end.left, end.right = max(end.left, z.imag), max(end.right, -z.imag)


cdef void enlist(
    End* end, Py_ssize_t item, int slot, int past, const point* path, Py_ssize_t first, Py_ssize_t last
) noexcept nogil:
    """Give a stretch of another item's ink a slot. The nearest stretches come first."""
    while slot < past and end.item[slot] != EMPTY and end.item[slot] != item:
        slot += 1
    if slot == past or end.item[slot] == item:
        return
    cdef Py_ssize_t best = nearest_point(path, first, last, end.at)
    end.item[slot], end.foot[slot], end.gap[slot] = item, path[best], size(path[best] - end.at)
    end.tangent[slot] = direction(path[min(best + 6, last)] - path[max(best - 6, first)])


cdef inline int* tally_of(Item* shape, const End* end, const End* other) noexcept nogil:
    return &shape.heads if end.head > other.head else &shape.tails if end.head < other.head else &shape.plain


cdef void describe_end(float* out, const End* end, const End* other, const Item* own, point start, point finish) noexcept nogil:
    out[0], out[1] = squash(end.head, 0.7), squash(other.head, 0.7)
    out[2], out[3] = squash(end.close_ink / 13 - 1, 2), squash(end.near_ink / 29 - 1, 1.5)
    out[4], out[5] = squash(min(end.left, end.right), 0.15), squash(max(end.left, end.right), 0.25)
    out[6], out[7] = squash(size(start - end.at), 0.5), squash(size(finish - end.at), 0.7)
    out[8], out[9] = squash(end.length, 0.7), squash(end.length, 4)
    out[10], out[11] = squash(size(other.at - end.at), 2), squash(own.strokes - 1, 2)
    out[12] = seen_from(end.heading, end.course).real


cdef void describe_foot(float* out, const End* end, const End* other, int slot, const Item* own, const Item* item) noexcept nogil:
    cdef point foot = seen_from(end.heading, end.foot[slot] - end.at)
    cdef int k
    out[0], out[1] = squash(end.gap[slot], 0.2), squash(end.gap[slot], 1.5)
    out[2], out[3] = squash(foot.real, 0.3), squash(fabs(foot.imag), 0.3)
    out[4], out[5] = fabs(seen_from(end.heading, end.tangent[slot]).real), fabs(seen_from(end.course, end.tangent[slot]).real)
    out[6], out[7] = squash(own.first - item.last, 2), squash(item.first - own.last, 2)
    out[8] = 2
    for k in range(SLOTS):
        if other.item[k] == end.item[slot]:
            out[8] = squash(other.gap[k], 0.7)


cdef void describe_shape(float* out, const End* end, const End* other, int slot, Item shape) noexcept nogil:
    cdef double wide = (shape.x1 - shape.x0) / 2 + 0.01, high = (shape.y1 - shape.y0) / 2 + 0.01
    cdef point center = shape.x0 + wide - end.at.real + 1j * (shape.y0 + high - end.at.imag)
    cdef point ahead = seen_from(end.heading, center)
    cdef double across = fabs(end.heading.real) * high + fabs(end.heading.imag) * wide + 0.01
    if slot == FIRST_SHAPE and end.gap[slot] < 1:
        tally_of(&shape, end, other)[0] -= 1
    out[0], out[1], out[2] = 1, direction(ahead).real, direction(seen_from(end.course, center)).real
    out[3], out[4] = squash(fabs(ahead.imag) / across, 1), squash(min(wide, high), 1)
    out[5] = squash(max(fabs(center.real) / wide, fabs(center.imag) / high) - 1, 0.3)
    out[6], out[7], out[8] = squash(shape.heads, 1), squash(shape.tails, 1), squash(shape.plain, 1)


cdef void describe_connector(float* out, const End* end, int slot, const End* theirs) noexcept nogil:
    cdef int side = size(theirs[1].at - end.foot[slot]) < size(theirs[0].at - end.foot[slot])
    cdef const End* near = theirs + side
    cdef const End* far = theirs + 1 - side
    out[0], out[1], out[2] = 1, squash(size(near.at - end.foot[slot]), 0.5), squash(size(far.at - end.foot[slot]), 2)
    out[3], out[4] = squash(near.head, 0.7), squash(far.head, 0.7)
    out[5], out[6] = seen_from(end.heading, near.heading).real, seen_from(end.course, near.course).real
    out[7], out[8] = squash(near.length, 1), squash(size(near.at - end.at), 0.3)
    out[9], out[10] = squash(min(near.gap[FIRST_SHAPE], 9), 0.5), squash(min(far.gap[FIRST_SHAPE], 9), 0.5)
    out[11] = near.item[FIRST_SHAPE] == end.item[FIRST_SHAPE]
    out[12], out[13] = squash(min(near.left, near.right), 0.15), squash(min(far.left, far.right), 0.15)


def describe(
    const point[::1] path,
    const Py_ssize_t[:, ::1] strokes,
    const Py_ssize_t[:, ::1] stretches,
    const Py_ssize_t[:, ::1] nearest,
    const point[::1] routes,
    const Py_ssize_t[::1] offsets,
    const double[::1] heads,
    Py_ssize_t item_count,
    double reach,
):
    cdef Py_ssize_t count = heads.shape[0], e, k, p, owner, first, last, headed = 0
    cdef int slot
    arrays = np.zeros((count // 2, 2, SLOTS, FEATURES), np.float32), np.empty((count // 2, 2, SLOTS), np.intp)
    cdef float[:, ::1] features = arrays[0].reshape(-1, FEATURES)
    cdef Py_ssize_t[:, ::1] chosen = arrays[1].reshape(-1, SLOTS)
    cdef unsigned char[::1] room = np.zeros(count * sizeof(End) + item_count * sizeof(Item), np.uint8)
    cdef End* ends = <End*>&room[0]
    cdef Item* items = <Item*>(ends + count)
    cdef Item* item
    cdef End* end
    cdef float* out
    cdef point[:, ::1] pen = np.empty((item_count, 2), np.complex128)
    with nogil:
        for e in range(count):
            first, last = offsets[e // 2], offsets[e // 2 + 1] - 1
            set_out(ends + e, &routes[last if e & 1 else first], last - first + 1, -1 if e & 1 else 1)
            ends[e].head = heads[e]
            headed += heads[e] + heads[e ^ 1] > 0
        for k in range(strokes.shape[0]):
            owner, first, last = strokes[k, 0], strokes[k, 1], strokes[k, 2]
            item = items + owner
            if not item.strokes:
                item.x0, item.y0, item.x1, item.y1 = INFINITY, INFINITY, -INFINITY, -INFINITY
            if not item.strokes or strokes[k, 3] < item.first:
                item.first, pen[owner, 0] = strokes[k, 3], path[first]
            if not item.strokes or strokes[k, 3] > item.last:
                item.last, pen[owner, 1] = strokes[k, 3], path[last]
            item.strokes += 1
            if 2 * owner < count:
                measure_own_ink(ends + 2 * owner, &path[0], first, last)
                measure_own_ink(ends + 2 * owner + 1, &path[0], first, last)
                continue
            for p in range(first, last + 1):
                item.x0, item.x1 = min(item.x0, path[p].real), max(item.x1, path[p].real)
                item.y0, item.y1 = min(item.y0, path[p].imag), max(item.y1, path[p].imag)
        for e in range(count):
            end = ends + e
            for k in range(nearest.shape[1]):
                p = nearest[e, k]
                owner, first, last = strokes[stretches[p, 0], 0], stretches[p, 1], stretches[p, 2]
                if 2 * owner >= count:
                    enlist(end, owner, FIRST_SHAPE, FIRST_CONNECTOR, &path[0], first, last)
                elif owner != e // 2:
                    enlist(end, owner, FIRST_CONNECTOR, SLOTS, &path[0], first, last)
            for slot in range(SLOTS):
                if end.gap[slot] > (reach if slot < FIRST_CONNECTOR else reach / 2):
                    end.item[slot] = EMPTY
                chosen[e, slot] = end.item[slot]
            if end.gap[FIRST_SHAPE] < 1:
                tally_of(items + end.item[FIRST_SHAPE], end, ends + (e ^ 1))[0] += 1
        for e in range(count):
            end = ends + e
            for slot in range(SLOTS):
                owner, out = end.item[slot], &features[e * SLOTS + slot, 0]
                if slot and owner == EMPTY:
                    continue
                out[0], out[1] = slot == 0, <double>headed / count
                describe_end(out + 2, end, ends + (e ^ 1), items + e // 2, pen[e // 2, 0], pen[e // 2, 1])
                if slot:
                    describe_foot(out + 15, end, ends + (e ^ 1), slot, items + e // 2, items + owner)
                if slot >= FIRST_CONNECTOR:
                    describe_connector(out + 33, end, slot, ends + 2 * owner)
                elif slot:
                    describe_shape(out + 24, end, ends + (e ^ 1), slot, items[owner])
    return arrays
