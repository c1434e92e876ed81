"""The size of strokes, evenly spaced points along them, and the corners among those."""

import numpy as np

cimport numpy as cnp
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.math cimport INFINITY, M_PI, exp2, fabs, log2, rint, sqrt
from libc.string cimport memcpy

cnp.import_array()

cdef enum:
    MOST_POINTS = 4096  # on one stroke: the cost of a huge scribble stays bounded


cdef cnp.ndarray checked(stroke):
    cdef cnp.ndarray points = cnp.PyArray_FROMANY(stroke, cnp.NPY_DOUBLE, 2, 2, cnp.NPY_ARRAY_IN_ARRAY)
    if cnp.PyArray_DIM(points, 1) < 2:
        raise ValueError("points need x and y")
    return points


def extent(strokes, double complex axis=1):
    cdef double x0 = INFINITY, y0 = INFINITY, x1 = -INFINITY, y1 = -INFINITY, x, y
    cdef const double* p
    cdef cnp.ndarray points
    for stroke in strokes:
        points = checked(stroke)
        p = <double*>cnp.PyArray_DATA(points)
        for _ in range(cnp.PyArray_DIM(points, 0)):
            x, y = p[0] * axis.real + p[1] * axis.imag, p[1] * axis.real - p[0] * axis.imag
            x0, y0, x1, y1 = min(x0, x), min(y0, y), max(x1, x), max(y1, y)
            p += cnp.PyArray_DIM(points, 1)
    return x0, y0, x1, y1


def xy_bytes(strokes):
    cdef list found = []
    cdef cnp.ndarray points
    cdef const char* p
    cdef char* out
    cdef Py_ssize_t i
    for stroke in strokes:
        points = checked(stroke)
        data = PyBytes_FromStringAndSize(NULL, 16 * cnp.PyArray_DIM(points, 0))
        p, out = <char*>cnp.PyArray_DATA(points), PyBytes_AS_STRING(data)
        for i in range(cnp.PyArray_DIM(points, 0)):
            memcpy(out + 16 * i, p + 8 * i * cnp.PyArray_DIM(points, 1), 16)
        found.append(data)
    return tuple(found)


cdef double typical(const double* sizes, Py_ssize_t count) noexcept nogil:
    """Return a geometric mean in which dots hardly count.

    It moves in steps from the first real stroke's size, so most new strokes leave earlier ones as they were.
    """
    cdef double largest = 0, first = 0, total = 0, weights = 0, weight
    cdef Py_ssize_t s
    for s in range(count):
        largest = max(largest, sizes[s])
    for s in range(count):
        if sizes[s] > 0.01 * largest:
            first = first or sizes[s]
            weight = sqrt(sqrt(sizes[s] / first))
            total, weights = total + weight * log2(sizes[s] / first), weights + weight
    return first * exp2(rint(3 * total / weights) / 3) if first else 0


def in_units(strokes, double unit):
    cdef list arrays = [checked(stroke) for stroke in strokes]
    cdef Py_ssize_t count = len(arrays), s, i
    if not count:
        raise ValueError("there are no strokes")
    offsets_array = np.zeros(count + 1, np.intp)
    cdef Py_ssize_t* offsets = <Py_ssize_t*>cnp.PyArray_DATA(offsets_array)
    for s in range(count):
        offsets[s + 1] = offsets[s] + cnp.PyArray_DIM(arrays[s], 0)
        if offsets[s + 1] == offsets[s]:
            raise ValueError("a stroke has no points")
    xy_array, sizes_array = np.empty((offsets[count], 2)), np.empty(count)
    cdef double* xy = <double*>cnp.PyArray_DATA(xy_array)
    cdef double* sizes = <double*>cnp.PyArray_DATA(sizes_array)
    cdef const double* p = <double*>cnp.PyArray_DATA(arrays[0])
    cdef double left = p[0], top = p[1], farthest = 0, x0, y0, x1, y1
    cdef Py_ssize_t columns
    for s in range(count):
        p, columns = <double*>cnp.PyArray_DATA(arrays[s]), cnp.PyArray_DIM(arrays[s], 1)
        x0 = y0 = INFINITY
        x1 = y1 = -INFINITY
        for i in range(2 * offsets[s], 2 * offsets[s + 1], 2):
            xy[i], xy[i + 1] = p[0] - left, p[1] - top
            x0, y0, x1, y1 = min(x0, xy[i]), min(y0, xy[i + 1]), max(x1, xy[i]), max(y1, xy[i + 1])
            p += columns
        sizes[s], farthest = sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2), max(farthest, -x0, -y0, x1, y1)
    # The floor keeps far-off ink within the range of the single-precision kernels.
    unit = max(unit or typical(sizes, count), 1e-6 * farthest, 1e-150) if farthest else unit or 1
    cdef double scale = 1 / unit
    for i in range(2 * offsets[count]):
        xy[i] *= scale
    return xy_array, offsets_array, (left, top), unit


def resample(const double[:, ::1] xy, const Py_ssize_t[::1] offsets, double step):
    cdef Py_ssize_t strokes = offsets.shape[0] - 1, s, i, j, k, a, b, count = 0, last, steps
    cdef Py_ssize_t[::1] kept = np.empty(xy.shape[0] + strokes, np.intp)
    cdef Py_ssize_t[::1] first_kept = np.empty(strokes + 1, np.intp)
    cdef double[::1] along = np.empty(xy.shape[0] + strokes)
    starts_array = np.zeros(strokes + 1, np.intp)
    cdef Py_ssize_t[::1] starts = starts_array
    cdef double gap, at, share
    with nogil:
        # Points much closer than a step are dropped, or a device's jitter would count as length.
        for s in range(strokes):
            first_kept[s], kept[count], along[count] = count, offsets[s], 0
            count += 1
            last = offsets[s + 1] - 1
            for i in range(min(offsets[s] + 1, last), last + 1):
                a = kept[count - 1]
                gap = (xy[i, 0] - xy[a, 0]) ** 2 + (xy[i, 1] - xy[a, 1]) ** 2
                if gap >= 0.36 * step * step or i == last:
                    kept[count], along[count] = i, along[count - 1] + sqrt(gap)
                    count += 1
            starts[s + 1] = starts[s] + 2 + <Py_ssize_t>min(along[count - 1] / step, <double>MOST_POINTS)
        first_kept[strokes] = count
    points_array, source_array = np.empty((starts[strokes], 2)), np.empty(starts[strokes], np.intp)
    cdef double[:, ::1] points = points_array
    cdef Py_ssize_t[::1] source = source_array
    with nogil:
        for s in range(strokes):
            j, last, steps = first_kept[s], first_kept[s + 1] - 1, starts[s + 1] - starts[s] - 1
            for k in range(steps + 1):
                at = along[last] * k / steps
                while j + 1 < last and along[j + 1] < at:
                    j += 1
                a, b, gap = kept[j], kept[j + 1], along[j + 1] - along[j]
                share = (at - along[j]) / gap if gap > 0 else 0
                i = starts[s] + k
                points[i, 0] = xy[a, 0] + share * (xy[b, 0] - xy[a, 0])
                points[i, 1] = xy[a, 1] + share * (xy[b, 1] - xy[a, 1])
                source[i] = (a if share < 0.5 else b) - offsets[s]
            source[starts[s + 1] - 1] = offsets[s + 1] - offsets[s] - 1
    return points_array, starts_array, source_array


cdef inline double turn(const double* p, Py_ssize_t back, Py_ssize_t ahead) noexcept nogil:
    cdef double ax = p[0] - p[-2 * back], ay = p[1] - p[1 - 2 * back]
    cdef double bx = p[2 * ahead] - p[0], by = p[2 * ahead + 1] - p[1]
    cdef double cross = fabs(ax * by - ay * bx), dot = ax * bx + ay * by
    if cross < 0.3 * dot:
        return cross / dot
    # The arctangent to 1e-5 (Abramowitz and Stegun 4.4.47), at a fraction of the library's cost.
    cdef double r = (fabs(dot) - cross) / (fabs(dot) + cross) if cross else 1, rr = r * r
    r = M_PI / 4 - r * (0.999866 + rr * (-0.3302995 + rr * (0.180141 + rr * (-0.085133 + rr * 0.0208351))))
    return r if dot >= 0 else M_PI - r


def corners(const double[:, ::1] xy, const Py_ssize_t[::1] offsets, double sharp, double wide):
    cdef Py_ssize_t s, i, j, first, last, previous
    cdef double[::1] strength = np.zeros(xy.shape[0])
    result = np.zeros(xy.shape[0], bool)
    cdef unsigned char[::1] cut = result.view(np.uint8)
    cdef bint peak
    with nogil:
        for s in range(offsets.shape[0] - 1):
            first, last = offsets[s], offsets[s + 1] - 1
            for i in range(first + 2, last - 1):
                strength[i] = 0.5 * (
                    turn(&xy[i, 0], 2, 2) / sharp + turn(&xy[i, 0], min(5, i - first), min(5, last - i)) / wide
                )
            previous = first
            for i in range(first + 3, last - 2):
                peak = strength[i] >= 1 and i - previous >= 3
                for j in range(i - 2, i + 3 if peak else i - 2):
                    peak = peak and strength[i] >= strength[j]
                if peak:
                    cut[i], previous = 1, i
    return result


def pieces(const Py_ssize_t[::1] offsets, cuts):
    cdef const unsigned char[::1] cut = cuts.view(np.uint8)
    cdef Py_ssize_t s, i, first, count = 0, most = offsets.shape[0] - 1
    for i in range(cut.shape[0]):
        most += cut[i]
    arrays = np.empty((most, 2), np.intp), np.empty(most, np.intp)
    cdef Py_ssize_t[:, ::1] spans = arrays[0]
    cdef Py_ssize_t[::1] stroke = arrays[1]
    for s in range(offsets.shape[0] - 1):
        first = offsets[s]
        for i in range(first + 1, offsets[s + 1]):
            if cut[i] or i == offsets[s + 1] - 1:
                spans[count, 0], spans[count, 1], stroke[count] = first, i, s
                first, count = i, count + 1
    return arrays[0][:count], arrays[1][:count]


def apart(const double[:, ::1] xy, const Py_ssize_t[:, ::1] spans):
    cdef Py_ssize_t k, count
    arrays = np.empty((xy.shape[0] + spans.shape[0], 2)), np.zeros(spans.shape[0] + 1, np.intp)
    cdef double[:, ::1] points = arrays[0]
    cdef Py_ssize_t[::1] offsets = arrays[1]
    for k in range(spans.shape[0]):
        count = spans[k, 1] - spans[k, 0] + 1
        memcpy(&points[offsets[k], 0], &xy[spans[k, 0], 0], 2 * count * sizeof(double))
        offsets[k + 1] = offsets[k] + count
    return arrays[0][: offsets[spans.shape[0]]], arrays[1]
