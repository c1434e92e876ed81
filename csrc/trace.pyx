"""A line of handwriting as the reader sees it: points evenly spaced along the pen's path, with features."""

import numpy as np

from libc.math cimport sqrt

cdef enum:
    PEN_FEATURES = 7
    SIDE = 5  # The picture around each point has SIDE by SIDE cells.
    FEATURES = PEN_FEATURES + SIDE * SIDE
    ROWS = 48
    MARGIN = 6
    MOST_JUMP_POINTS = 9
    MOST_POINTS = 20000

# Lengths are in spreads: the standard deviation of the ink's height about the line.
cdef double STEP = 0.36
cdef double CELL = 0.4


cdef struct Frame:
    double x, y, cosine, sine, spread


cdef inline double norm(double dx, double dy) noexcept nogil:
    return sqrt(dx * dx + dy * dy)


def stroke_table(const double[:, ::1] xy, const Py_ssize_t[::1] starts):
    """Return each stroke's left, top, right, bottom and length, and the mean and spread of its height."""
    result = np.empty((starts.shape[0] - 1, 7))
    cdef double[:, ::1] table = result
    cdef Py_ssize_t s, i, first
    cdef double total, mean, square, step, a, b
    with nogil:
        for s in range(table.shape[0]):
            first = starts[s]
            table[s, 0] = table[s, 2] = xy[first, 0]
            table[s, 1] = table[s, 3] = xy[first, 1]
            total = mean = square = 0
            for i in range(first + 1, starts[s + 1]):
                table[s, 0], table[s, 2] = min(table[s, 0], xy[i, 0]), max(table[s, 2], xy[i, 0])
                table[s, 1], table[s, 3] = min(table[s, 1], xy[i, 1]), max(table[s, 3], xy[i, 1])
                a, b = xy[i - 1, 1] - xy[first, 1], xy[i, 1] - xy[first, 1]
                step = norm(xy[i, 0] - xy[i - 1, 0], b - a)
                total += step
                mean += step * (a + b) / 2
                square += step * (a * a + a * b + b * b) / 3
            if total > 0:
                mean, square = mean / total, square / total
            table[s, 4], table[s, 5] = total, xy[first, 1] + mean
            table[s, 6] = sqrt(max(square - mean * mean, 0))
    return result


cdef Frame line_frame(const double[:, ::1] xy, const Py_ssize_t[::1] starts) noexcept nogil:
    """Fit the line's centre, slope and spread to the ink itself, so that sampling does not matter."""
    cdef double total = 0, x = 0, y = 0, xx = 0, xy_ = 0, yy = 0, extent = 0
    cdef double ax = 0, ay = 0, bx, by, step, slope
    cdef Py_ssize_t s, i
    cdef Frame frame
    for s in range(starts.shape[0] - 1):
        for i in range(starts[s], starts[s + 1]):
            bx, by = xy[i, 0] - xy[0, 0], xy[i, 1] - xy[0, 1]
            extent = max(extent, norm(bx, by))
            if i > starts[s]:
                step = norm(bx - ax, by - ay)
                total += step
                x += step * (ax + bx) / 2
                y += step * (ay + by) / 2
                xx += step * (ax * ax + ax * bx + bx * bx) / 3
                yy += step * (ay * ay + ay * by + by * by) / 3
                xy_ += step * (2 * ax * ay + ax * by + bx * ay + 2 * bx * by) / 6
            ax, ay = bx, by
    if total > 0:
        x, y = x / total, y / total
        xx, xy_, yy = xx / total - x * x, xy_ / total - x * y, yy / total - y * y
    # The slope of a short word says more about its letters than about its line, so it is shrunk.
    slope = xy_ / (xx + 12 * max(yy - xy_ * xy_ / xx, 0)) if xx > 0 else 0
    slope = min(max(slope, -0.6), 0.6)
    frame.x, frame.y = xy[0, 0] + x, xy[0, 1] + y
    frame.cosine = 1 / norm(1, slope)
    frame.sine = slope * frame.cosine
    frame.spread = frame.cosine * sqrt(max(yy - 2 * slope * xy_ + slope * slope * xx, 0))
    # Flat ink and dots have no height to go by, and endless ink must not give endless points.
    frame.spread = max(frame.spread, 0.12 * extent / (starts.shape[0] - 1) if total < 1.5 * extent else 0)
    frame.spread = max(frame.spread, max(total, extent) / (STEP * MOST_POINTS))
    if not frame.spread > 1e-150:
        frame.spread = 1
    return frame


cdef void order_strokes(const double[:, ::1] table, Py_ssize_t[::1] order) noexcept nogil:
    """Move each late stroke, such as a dot or a bar, back before the strokes that lie to its right."""
    cdef Py_ssize_t s, at
    for s in range(table.shape[0]):
        at = s
        while at and table[order[at - 1], 0] > (table[s, 0] + 3 * table[s, 2]) / 4 + 0.6:
            order[at] = order[at - 1]
            at -= 1
        order[at] = s


cdef Py_ssize_t resample(
    const double[:, ::1] xy, Py_ssize_t first, Py_ssize_t past, double length,
    double[:, ::1] path, Py_ssize_t n,
) noexcept nogil:
    """Append the jump to a stroke and then the stroke to `path`: x, y and whether the pen is up."""
    cdef Py_ssize_t k, i = first, count
    cdef double dx, dy, share, wanted, passed = 0, step = 0
    if n:
        dx, dy = xy[first, 0] - path[n - 1, 0], xy[first, 1] - path[n - 1, 1]
        count = <Py_ssize_t>min(2 + norm(dx, dy) / (2 * STEP), MOST_JUMP_POINTS)
        for k in range(count):
            share = (k + 1.0) / (count + 1)
            path[n + k, 0], path[n + k, 1] = path[n - 1, 0] + share * dx, path[n - 1, 1] + share * dy
            path[n + k, 2] = 1
        n += count
    count = <Py_ssize_t>max(length / STEP + 1.5, 3)
    for k in range(count):
        wanted = length * k / (count - 1)
        while i + 1 < past and passed < wanted:
            step = norm(xy[i + 1, 0] - xy[i, 0], xy[i + 1, 1] - xy[i, 1])
            passed += step
            i += 1
        path[n + k, 0], path[n + k, 1], path[n + k, 2] = xy[i, 0], xy[i, 1], 0
        if step > 0 and passed > wanted:
            path[n + k, 0] -= (passed - wanted) / step * (xy[i, 0] - xy[i - 1, 0])
            path[n + k, 1] -= (passed - wanted) / step * (xy[i, 1] - xy[i - 1, 1])
    return n + count


cdef void describe_pen(const double[:, ::1] path, float[:, ::1] out) noexcept nogil:
    """Write each point's step, turn, height, pen state and distance behind the rightmost ink so far."""
    cdef Py_ssize_t i, n = out.shape[0]
    cdef double dx = 0, dy = 0, before_x, before_y, reach = path[0, 0]
    for i in range(n):
        before_x, before_y = dx, dy
        if i + 1 < n:
            dx, dy = (path[i + 1, 0] - path[i, 0]) / STEP, (path[i + 1, 1] - path[i, 1]) / STEP
        reach = max(reach, path[i, 0])
        out[i, 0], out[i, 1] = min(max(dx, -4), 4), min(max(dy, -4), 4)
        out[i, 2] = 2 * (before_x * dy - before_y * dx) / max(norm(dx, dy) * norm(before_x, before_y), 0.3)
        out[i, 3] = min(max(path[i, 1], -6), 6)
        out[i, 4], out[i, 5] = 1 - path[i, 2], 2 * path[i, 2]
        out[i, 6] = sqrt(min(reach - path[i, 0], 16))


cdef void describe_surroundings(
    const double[:, ::1] path, double left, float[:, ::1] picture, float[:, ::1] out
) noexcept nogil:
    """Write a coarse picture of the ink around each point. It is the same in any stroke order."""
    cdef Py_ssize_t i, a, b, column, row, turn
    cdef float across, down, u, v
    cdef float wide[4]
    cdef float tall[4]
    for turn in range(2):
        for i in range(out.shape[0]):
            u = (path[i, 0] - left) / CELL + MARGIN
            v = min(max(path[i, 1] / CELL + ROWS // 2, MARGIN), ROWS - MARGIN - 1)
            column, row = <Py_ssize_t>u, <Py_ssize_t>v
            across, down = u - column, v - row
            if turn == 0 and not path[i, 2]:
                wide[0], wide[1], wide[2], wide[3] = 1 - across, 2 - across, 1 + across, across
                tall[0], tall[1], tall[2], tall[3] = 1 - down, 2 - down, 1 + down, down
                for a in range(4):
                    for b in range(4):
                        picture[column + a - 1, row + b - 1] += wide[a] * tall[b] / 16
            elif turn == 1:
                column, row = column + (across > 0.5) - SIDE + 1, row + (down > 0.5) - SIDE + 1
                for a in range(SIDE):
                    for b in range(SIDE):
                        out[i, PEN_FEATURES + a * SIDE + b] = min(picture[column + 2 * a, row + 2 * b], 1)


def trace(const double[:, ::1] xy, const Py_ssize_t[::1] starts, double zoom=1):
    """Return the features of one line, a row a point. `starts` ends with len(xy); no stroke is empty."""
    cdef Frame frame = line_frame(xy, starts)
    cdef Py_ssize_t i, s, n = 0, strokes = starts.shape[0] - 1
    cdef double dx, dy, left = 0, right = 0, length = 0
    cdef double[:, ::1] level = np.empty((xy.shape[0], 2))
    for i in range(xy.shape[0]):
        dx, dy = zoom * (xy[i, 0] - frame.x) / frame.spread, zoom * (xy[i, 1] - frame.y) / frame.spread
        level[i, 0], level[i, 1] = dx * frame.cosine + dy * frame.sine, dy * frame.cosine - dx * frame.sine
    cdef const double[:, ::1] table = stroke_table(level, starts)
    for s in range(strokes):
        left, right, length = min(left, table[s, 0]), max(right, table[s, 2]), length + table[s, 4]
    cdef Py_ssize_t[::1] order = np.empty(strokes, np.intp)
    cdef double[:, ::1] path = np.empty((<Py_ssize_t>(length / STEP) + strokes * (MOST_JUMP_POINTS + 4), 3))
    with nogil:
        order_strokes(table, order)
        for i in range(strokes):
            s = order[i]
            n = resample(level, starts[s], starts[s + 1], table[s, 4], path, n)
    result = np.empty((n, FEATURES), np.float32)
    cdef float[:, ::1] out = result
    cdef Py_ssize_t columns = <Py_ssize_t>((right - left) / CELL) + 2 * MARGIN + 2
    cdef float[:, ::1] picture = np.zeros((columns, ROWS), np.float32)
    with nogil:
        describe_pen(path, out)
        describe_surroundings(path, left, picture, out)
    return result
