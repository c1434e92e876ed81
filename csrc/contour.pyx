"""How a group of ink lies, and numbers that describe its contour at any angle."""

from libc.math cimport M_PI, atan2, cos, log, sin, sqrt

include "groups.pxi"

cdef enum:
    SAMPLES = 256
    BINS = 96
    RADIAL = 33
    TANGENT = 12
    LEADING = 9
    MEASURES = LEADING + TANGENT + RADIAL
    CHORD = 3  # samples over which a direction is taken, to see past a mouse's pixel steps

cdef float COSINES[BINS][RADIAL + 3]
cdef float SINES[BINS][RADIAL + 3]
cdef Py_ssize_t bin_, wave
for bin_ in range(BINS):
    for wave in range(RADIAL + 3):
        COSINES[bin_][wave] = cos(2 * M_PI * bin_ * (wave + 1) / BINS)
        SINES[bin_][wave] = sin(2 * M_PI * bin_ * (wave + 1) / BINS)


cdef struct Samples:
    float x[SAMPLES]
    float y[SAMPLES]
    Py_ssize_t piece[SAMPLES]
    Py_ssize_t count


cdef double walk(const Group* group, const double* warp, double step, Samples* samples) noexcept nogil:
    """Return the ink's length. Unless `step` is 0, sample it that far apart, in units of the step."""
    cdef double length = 0, ahead = step / 2, x = 0, y = 0, px, py, run
    cdef const double* origin = NULL
    cdef const double* point
    cdef Py_ssize_t k, i, first
    samples.count = 0
    for k in range(group.count):
        first = group.offsets[group.pieces[k]]
        for i in range(first, group.offsets[group.pieces[k] + 1]):
            point = group.points + i * group.width
            if origin == NULL:
                origin = point
            px, py = x, y
            x = warp[0] * (point[0] - origin[0]) + warp[1] * (point[1] - origin[1])
            y = warp[2] * (point[0] - origin[0]) + warp[3] * (point[1] - origin[1])
            if i == first:
                continue
            run = sqrt((x - px) * (x - px) + (y - py) * (y - py))
            length += run
            while step > 0 and ahead < run and samples.count < SAMPLES:
                samples.x[samples.count] = (px + (x - px) * ahead / run) / step
                samples.y[samples.count] = (py + (y - py) * ahead / run) / step
                samples.piece[samples.count] = k
                samples.count += 1
                ahead += step
            ahead -= run
    return length


cdef void tangent_waves(const Samples* samples, Py_ssize_t waves, float* real, float* imaginary) noexcept nogil:
    """The mean of exp(2ik * direction) for k from 1: how much the edges share orientations."""
    cdef float c[SAMPLES]
    cdef float s[SAMPLES]
    cdef float re[SAMPLES]
    cdef float im[SAMPLES]
    cdef float dx, dy, square, total = 1e-9
    cdef Py_ssize_t i, k, count = 0
    for i in range(0, samples.count - CHORD, 2):
        if samples.piece[i] == samples.piece[i + CHORD]:
            dx, dy = samples.x[i + CHORD] - samples.x[i], samples.y[i + CHORD] - samples.y[i]
            square = dx * dx + dy * dy + <float>1e-12
            c[count], s[count] = (dx * dx - dy * dy) / square, 2 * dx * dy / square
            re[count], im[count] = sqrt(square), 0
            total += re[count]
            count += 1
    for k in range(waves):
        dx = dy = 0
        for i in range(count):
            re[i], im[i] = re[i] * c[i] - im[i] * s[i], re[i] * s[i] + im[i] * c[i]
            dx += re[i]
            dy += im[i]
        real[k], imaginary[k] = dx / total, dy / total


cdef float radial_waves(const Samples* samples, float* out) noexcept nogil:
    """The spectrum of the outermost radius. Returns the share of directions that hold no ink."""
    cdef float radii[BINS]
    cdef float re[RADIAL + 3]
    cdef float im[RADIAL + 3]
    cdef float x, y, radius = 0, empty = 0, slope, turn
    cdef Py_ssize_t i, k
    for k in range(BINS):
        radii[k] = 0
    for i in range(samples.count):
        x, y = samples.x[i], samples.y[i]
        slope = min(abs(x), abs(y)) / (max(abs(x), abs(y)) + <float>1e-12)
        turn = (slope + slope * (1 - slope) * (<float>0.3116 + <float>0.0844 * slope)) / 8
        turn = 0.25 - turn if abs(y) > abs(x) else turn
        turn = 0.5 - turn if x < 0 else turn
        turn = 1 - turn if y < 0 else turn
        if 0 <= turn <= 1:
            k = <Py_ssize_t>(turn * BINS) % BINS
            radii[k] = max(radii[k], <float>sqrt(x * x + y * y))
    for k in range(RADIAL + 3):
        re[k] = im[k] = 0
    for i in range(BINS):
        radius = radii[i] or radius
    for i in range(BINS):
        empty += radii[i] == 0
        radius = radii[i] or radius
        for k in range(RADIAL + 3):
            re[k] += radius * COSINES[i][k]
            im[k] += radius * SINES[i][k]
    for k in range(RADIAL):
        out[k] = 3 * sqrt(sqrt(re[k] * re[k] + im[k] * im[k]) / BINS)
    return empty / BINS


cdef double measure(const Group* group, const double* warp, float* out) noexcept nogil:
    cdef Samples samples
    cdef float re[TANGENT]
    cdef float im[TANGENT]
    cdef double cx = 0, cy = 0, xx = 0, xy = 0, yy = 0, x, y, angle, c, s, wide, high, spread, floor
    cdef Py_ssize_t i
    walk(group, warp, walk(group, warp, 0, &samples) / SAMPLES, &samples)
    if samples.count < SAMPLES // 2:
        return 0
    for i in range(samples.count):
        x, y = samples.x[i], samples.y[i]
        cx += x; cy += y; xx += x * x; xy += x * y; yy += y * y
    cx, cy = cx / samples.count, cy / samples.count
    xx, xy, yy = xx / samples.count - cx * cx, xy / samples.count - cx * cy, yy / samples.count - cy * cy
    if not 1e-6 < xx + yy < 1e12:
        return 0
    tangent_waves(&samples, 2, re, im)
    angle = atan2(im[1], re[1]) / 4
    if (xx - yy) * cos(2 * angle) + 2 * xy * sin(2 * angle) < 0:
        angle += M_PI / 2
    c, s, floor = cos(angle), sin(angle), 1e-3 * (xx + yy)
    wide = sqrt(c * c * xx + 2 * c * s * xy + s * s * yy + floor)
    high = sqrt(s * s * xx - 2 * c * s * xy + c * c * yy + floor)
    spread = sqrt((xx - yy) * (xx - yy) + 4 * xy * xy)
    out[0], out[1] = 2 * sqrt(log(wide / high) + 1e-9), sqrt(2 * log((xx + yy + spread + floor) / (xx + yy - spread + floor)))
    out[2], out[3], out[4], out[5] = cos(2 * angle), sin(2 * angle), re[1], im[1]
    out[6], out[7] = log(SAMPLES / (5 * (wide + high))), sqrt(re[1] * re[1] + im[1] * im[1])
    for i in range(samples.count):
        x, y = samples.x[i] - cx, samples.y[i] - cy
        samples.x[i], samples.y[i] = (c * x + s * y) / wide, (c * y - s * x) / high
    out[8] = 2 * radial_waves(&samples, out + LEADING + TANGENT)
    tangent_waves(&samples, TANGENT, re, im)
    for i in range(TANGENT):
        out[LEADING + i] = 3 * sqrt(re[i] * re[i] + im[i] * im[i])
    return angle


def measures(cnp.ndarray points, cnp.ndarray offsets, cnp.ndarray members, cnp.ndarray bounds, cnp.ndarray warps):
    cdef Groups groups
    cdef Group group
    cdef const double* warp
    cdef double angle, c, s
    cdef Py_ssize_t g
    read_groups(&groups, points, offsets, members, bounds, warps)
    cdef cnp.npy_intp[2] shape = [bounds.shape[0] - 1, MEASURES], four = [shape[0], 4]
    cdef cnp.ndarray result = cnp.PyArray_ZEROS(2, shape, cnp.NPY_FLOAT32, 0)
    cdef cnp.ndarray levellers = cnp.PyArray_EMPTY(2, four, cnp.NPY_FLOAT64, 0)
    cdef float* out = <float*>cnp.PyArray_DATA(result)
    cdef double* level = optional(levellers)
    with nogil:
        for g in range(shape[0]):
            warp = pick(&groups, g, &group)
            angle = measure(&group, warp, out + g * MEASURES)
            c, s = cos(angle), sin(angle)
            level[0], level[1] = c * warp[0] + s * warp[2], c * warp[1] + s * warp[3]
            level[2], level[3] = c * warp[2] - s * warp[0], c * warp[3] - s * warp[1]
            level += 4
    return result, levellers


def boxes(cnp.ndarray points, cnp.ndarray offsets, cnp.ndarray members, cnp.ndarray bounds, cnp.ndarray warps):
    cdef Groups groups
    cdef Group group
    cdef const double* warp
    cdef const double* point
    cdef double low, high, value
    cdef Py_ssize_t g, k, i, axis
    read_groups(&groups, points, offsets, members, bounds, warps)
    cdef cnp.npy_intp[2] shape = [bounds.shape[0] - 1, 4]
    cdef cnp.ndarray result = cnp.PyArray_ZEROS(2, shape, cnp.NPY_FLOAT64, 0)
    cdef double* out = optional(result)
    with nogil:
        for g in range(shape[0]):
            warp = pick(&groups, g, &group)
            for axis in range(2):
                low, high = 1e300, -1e300
                for k in range(group.count):
                    for i in range(group.offsets[group.pieces[k]], group.offsets[group.pieces[k] + 1]):
                        point = group.points + i * group.width
                        value = warp[2 * axis] * point[0] + warp[2 * axis + 1] * point[1]
                        low, high = min(low, value), max(high, value)
                out[4 * g + axis], out[4 * g + 2 + axis] = (low + high) / 2, max(high - low, 0.0) / 2
    return result
