"""Points against polylines, for erasers, lassos and scribbles. Columns after x and y are ignored."""

import numpy as np

from libc.math cimport INFINITY, sqrt


cdef check(const double[:, :] a, const double[:, :] b):
    if a.shape[1] < 2 or b.shape[1] < 2:
        raise ValueError("points need x and y")


def nearest(const double[:, :] points, const double[:, :] line):
    check(points, line)
    result = np.zeros((2, points.shape[0]))
    cdef double[:, ::1] out = result
    cdef Py_ssize_t i, j, after, last = line.shape[0] - 1
    cdef double x, y, dx, dy, along, squared, best
    with nogil:
        for i in range(points.shape[0]):
            best = INFINITY
            for j in range(max(last, 1) if last >= 0 else 0):
                after = min(j + 1, last)
                x, y = points[i, 0] - line[j, 0], points[i, 1] - line[j, 1]
                dx, dy = line[after, 0] - line[j, 0], line[after, 1] - line[j, 1]
                along, squared = x * dx + y * dy, dx * dx + dy * dy
                along = 0 if along <= 0 else 1 if along >= squared else along / squared
                x, y = x - along * dx, y - along * dy
                if x * x + y * y < best:
                    best, out[1, i] = x * x + y * y, j + along
            out[0, i] = sqrt(best)
    return result


cdef inline double side(const double[:, :] line, Py_ssize_t a, Py_ssize_t b, double x, double y) noexcept nogil:
    return (line[b, 0] - line[a, 0]) * (y - line[a, 1]) - (line[b, 1] - line[a, 1]) * (x - line[a, 0])


def inside(const double[:, :] points, const double[:, :] loop):
    check(points, loop)
    result = np.zeros(points.shape[0], np.uint8)
    cdef unsigned char[::1] out = result
    cdef Py_ssize_t i, a, b, winding
    cdef double y
    with nogil:
        for i in range(points.shape[0]):
            winding, y, a = 0, points[i, 1], loop.shape[0] - 1
            for b in range(loop.shape[0]):
                if (loop[a, 1] <= y) != (loop[b, 1] <= y):
                    if (side(loop, a, b, points[i, 0], y) > 0) == (loop[a, 1] <= y):
                        winding += 1 if loop[a, 1] <= y else -1
                a = b
            out[i] = winding != 0
    return result.view(bool)


def crossings(const double[:, :] a, const double[:, :] b):
    check(a, b)
    cdef Py_ssize_t i, j, count = 0
    with nogil:
        for i in range(a.shape[0] - 1):
            for j in range(b.shape[0] - 1):
                if (side(a, i, i + 1, b[j, 0], b[j, 1]) > 0) != (side(a, i, i + 1, b[j + 1, 0], b[j + 1, 1]) > 0):
                    count += (side(b, j, j + 1, a[i, 0], a[i, 1]) > 0) != (
                        side(b, j, j + 1, a[i + 1, 0], a[i + 1, 1]) > 0
                    )
    return count


def length_over_diagonal(const double[:, :] line):
    check(line, line)
    cdef double x0 = INFINITY, y0 = INFINITY, x1 = -INFINITY, y1 = -INFINITY, length = 0, dx, dy
    cdef Py_ssize_t i
    for i in range(line.shape[0]):
        x0, y0, x1, y1 = min(x0, line[i, 0]), min(y0, line[i, 1]), max(x1, line[i, 0]), max(y1, line[i, 1])
        if i:
            dx, dy = line[i, 0] - line[i - 1, 0], line[i, 1] - line[i - 1, 1]
            length += sqrt(dx * dx + dy * dy)
    return length / sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0)) if length else 0.0
