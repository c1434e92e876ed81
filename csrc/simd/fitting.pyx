"""Fit an outline with parameters to ink, by damped Gauss-Newton steps on nearest points."""

cimport numpy as cnp
from libc.math cimport M_PI, cosf, fabsf, remainder, sinf, sqrt, sqrtf
from libc.string cimport memset

cnp.import_array()

cdef enum:
    SAMPLES = 64  # points on the ink, and on the outline
    VERTICES = 256
    PARAMETERS = 4
    UNKNOWNS = 5 + PARAMETERS  # x, y, angle, width, height, then the parameters
    FINALISTS = 3
    STEPS = 9


cdef struct Line:
    float x[VERTICES]
    float y[VERTICES]
    bint drawn[VERTICES]  # whether a segment leads from this vertex to the next
    Py_ssize_t count


cdef struct Model:
    const float* weights
    const float* limits
    Py_ssize_t parameters
    bint tilts
    float aspect


cdef struct Pose:
    float value[UNKNOWNS]
    float flip, error, cost


cdef struct Nearest:
    float square[SAMPLES]
    float along[SAMPLES]
    int segment[SAMPLES]


cdef void find_nearest(const float* x, const float* y, const Line* line, Nearest* out) noexcept nogil:
    cdef Nearest near
    cdef Py_ssize_t i, k
    cdef float x0, y0, dx, dy, scale, t, ex, ey, square
    cdef bint closer
    for i in range(SAMPLES):
        near.square[i], near.along[i], near.segment[i] = 1e6, 0, 0
    for k in range(line.count - 1):
        if not line.drawn[k]:
            continue
        x0, y0 = line.x[k], line.y[k]
        dx, dy = line.x[k + 1] - x0, line.y[k + 1] - y0
        scale = 1 / (dx * dx + dy * dy + <float>1e-12)
        for i in range(SAMPLES):
            t = ((x[i] - x0) * dx + (y[i] - y0) * dy) * scale
            t = t if t > 0 else 0
            t = t if t < 1 else 1
            ex, ey = x[i] - x0 - t * dx, y[i] - y0 - t * dy
            square = ex * ex + ey * ey
            closer = square < near.square[i]
            near.segment[i] = <int>k if closer else near.segment[i]
            near.along[i] = t if closer else near.along[i]
            near.square[i] = square if closer else near.square[i]
    out[0] = near


cdef void spread(const Line* line, float* x, float* y) noexcept nogil:
    """Place the samples evenly along what is drawn."""
    cdef float lengths[VERTICES]
    cdef float total = 0, ahead, t
    cdef Py_ssize_t k, i = 0
    for k in range(line.count - 1):
        lengths[k] = line.drawn[k] * sqrtf(
            (line.x[k + 1] - line.x[k]) * (line.x[k + 1] - line.x[k])
            + (line.y[k + 1] - line.y[k]) * (line.y[k + 1] - line.y[k])
        )
        total += lengths[k]
    ahead = total / (2 * SAMPLES)
    for k in range(line.count - 1):
        while ahead < lengths[k] and i < SAMPLES:
            t = ahead / lengths[k]
            x[i], y[i] = line.x[k] + t * (line.x[k + 1] - line.x[k]), line.y[k] + t * (line.y[k + 1] - line.y[k])
            ahead += total / SAMPLES
            i += 1
        ahead -= lengths[k]
    for k in range(i, SAMPLES):
        x[k], y[k] = line.x[0], line.y[0]


cdef inline float coordinate(const Model* model, const Pose* pose, Py_ssize_t index, float* slopes) noexcept nogil:
    """Return x or y of a vertex, and its slopes by width, height and each parameter."""
    cdef const float* weights = model.weights + index * 3 * (1 + model.parameters)
    cdef float w = pose.value[3], h = pose.value[4], m = min(w, h), value
    cdef float by_w = weights[0], by_h = weights[1], by_m = weights[2]
    cdef Py_ssize_t k
    for k in range(model.parameters):
        weights += 3
        value = pose.value[5 + k]
        by_w += value * weights[0]; by_h += value * weights[1]; by_m += value * weights[2]
        slopes[2 + k] = weights[0] * w + weights[1] * h + weights[2] * m
    slopes[0], slopes[1] = by_w + (by_m if w < h else 0), by_h + (0 if w < h else by_m)
    return by_w * w + by_h * h + by_m * m


cdef void place(const Model* model, const Pose* pose, Line* outline) noexcept nogil:
    cdef float slopes[2 + PARAMETERS]
    cdef Py_ssize_t k
    for k in range(outline.count):
        outline.x[k] = coordinate(model, pose, 2 * k, slopes)
        outline.y[k] = coordinate(model, pose, 2 * k + 1, slopes)


cdef void into_frame(
    const Pose* pose, const float* x, const float* y, Py_ssize_t count, float* u, float* v
) noexcept nogil:
    cdef float cos = cosf(pose.value[2]), sin = sinf(pose.value[2]), cx = pose.value[0], cy = pose.value[1]
    cdef float flip = pose.flip
    cdef Py_ssize_t i
    for i in range(count):
        u[i] = flip * (cos * (x[i] - cx) + sin * (y[i] - cy))
        v[i] = cos * (y[i] - cy) - sin * (x[i] - cx)


cdef void box(const Model* model, const Line* ink, Pose* pose) noexcept nogil:
    """Give a pose at the origin the box of the ink at its angle."""
    cdef Line local
    cdef float left = 9, right = -9, top = 9, bottom = -9, cos = cosf(pose.value[2]), sin = sinf(pose.value[2])
    cdef Py_ssize_t i
    into_frame(pose, ink.x, ink.y, ink.count, local.x, local.y)
    for i in range(ink.count):
        left, right = min(left, local.x[i]), max(right, local.x[i])
        top, bottom = min(top, local.y[i]), max(bottom, local.y[i])
    pose.value[0] = cos * pose.flip * (left + right) / 2 - sin * (top + bottom) / 2
    pose.value[1] = sin * pose.flip * (left + right) / 2 + cos * (top + bottom) / 2
    pose.value[3], pose.value[4] = right - left, bottom - top
    restrain(model, pose)


cdef void restrain(const Model* model, Pose* pose) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(3, 5):
        pose.value[k] = min(max(pose.value[k], <float>1e-3), <float>1.5)
    if model.aspect > 0:
        pose.value[4] = (pose.value[3] + pose.value[4]) / (1 + model.aspect)
        pose.value[3] = model.aspect * pose.value[4]
    for k in range(model.parameters):
        pose.value[5 + k] = min(max(pose.value[5 + k], model.limits[3 * k + 1]), model.limits[3 * k + 2])


cdef void judge(const Model* model, const Line* ink, const Line* samples, Line* outline, Pose* pose) noexcept nogil:
    cdef Line local = ink[0], probes
    cdef Nearest to_outline, to_ink
    cdef float total = 0
    cdef Py_ssize_t i
    place(model, pose, outline)
    into_frame(pose, samples.x, samples.y, SAMPLES, probes.x, probes.y)
    find_nearest(probes.x, probes.y, outline, &to_outline)
    into_frame(pose, ink.x, ink.y, ink.count, local.x, local.y)
    spread(outline, probes.x, probes.y)
    find_nearest(probes.x, probes.y, &local, &to_ink)
    for i in range(SAMPLES):
        total += to_outline.square[i] + to_ink.square[i]
    pose.error = sqrtf(total / (2 * SAMPLES))
    # Of poses that look the same, prefer the one that is turned least and not mirrored.
    pose.cost = (pose.error + 0.003) * (1 + 0.16 * min(fabsf(pose.value[2]), <float>1) + 0.02 * (fabsf(pose.value[2]) - pose.flip))


cdef void solve(float[UNKNOWNS][UNKNOWNS + 1] rows, Py_ssize_t count, float* answer) noexcept nogil:
    cdef Py_ssize_t i, j, k
    cdef float factor
    for i in range(count):
        for j in range(count):
            if j != i:
                factor = rows[j][i] / rows[i][i]
                for k in range(UNKNOWNS + 1):
                    rows[j][k] -= factor * rows[i][k]
    for i in range(count):
        answer[i] = rows[i][UNKNOWNS] / rows[i][i]


cdef void improve(const Model* model, const Line* samples, Line* outline, Pose* pose, bint stiff) noexcept nogil:
    cdef float u[SAMPLES]
    cdef float v[SAMPLES]
    cdef float rows[UNKNOWNS][UNKNOWNS + 1]
    cdef float row[UNKNOWNS + 1]
    cdef float slopes[2 + PARAMETERS]
    cdef float normal[2]
    cdef Nearest near
    cdef Py_ssize_t i, j, k, segment, count = 5 + model.parameters
    cdef float t, distance, weight, cos = cosf(pose.value[2]), sin = sinf(pose.value[2])
    place(model, pose, outline)
    into_frame(pose, samples.x, samples.y, SAMPLES, u, v)
    find_nearest(u, v, outline, &near)
    memset(rows, 0, sizeof(rows))
    for i in range(SAMPLES):
        segment, t, distance = near.segment[i], near.along[i], sqrtf(near.square[i]) + <float>1e-9
        normal[0] = (u[i] - outline.x[segment] - t * (outline.x[segment + 1] - outline.x[segment])) / distance
        normal[1] = (v[i] - outline.y[segment] - t * (outline.y[segment + 1] - outline.y[segment])) / distance
        memset(row, 0, sizeof(row))
        row[0], row[1], row[UNKNOWNS] = normal[0] * pose.flip, normal[1], distance
        row[2] = model.tilts * (normal[1] * u[i] - normal[0] * v[i]) * pose.flip
        for j in range(4):
            coordinate(model, pose, 2 * segment + j, slopes)
            for k in range(2 + model.parameters):
                row[3 + k] += normal[j % 2] * slopes[k] * (t if j >= 2 else 1 - t)
        # Hooks and overshoots lie far off, and count for little.
        weight = 1 / (1 + near.square[i] * <float>600)
        for j in range(count):
            for k in range(UNKNOWNS + 1):
                rows[j][k] += weight * row[j] * row[k]
    for j in range(count):
        rows[j][j] += 0.05 * rows[j][j] + (0.2 if j < 5 else 1000 if stiff else 0.02)
    solve(rows, count, row)
    pose.value[0] += cos * row[0] - sin * row[1]
    pose.value[1] += sin * row[0] + cos * row[1]
    for j in range(2, count):
        pose.value[j] += row[j]
    restrain(model, pose)


cdef Pose best_pose(const Model* model, const Line* ink, Line* outline, int starts, bint mirrors) noexcept nogil:
    cdef Line samples
    cdef Pose finalists[FINALISTS]
    cdef Pose pose, best
    cdef Py_ssize_t start, k, count = starts * (1 + mirrors)
    spread(ink, samples.x, samples.y)
    for start in range(count):
        pose.value[0] = pose.value[1] = 0
        pose.value[2], pose.flip = remainder(2 * M_PI * start / starts, 2 * M_PI), 1 if start < starts else -1
        for k in range(model.parameters):
            pose.value[5 + k] = model.limits[3 * k]
        box(model, ink, &pose)
        judge(model, ink, &samples, outline, &pose)
        for k in range(min(start, FINALISTS)):
            if pose.cost < finalists[k].cost:
                pose, finalists[k] = finalists[k], pose
        if start < FINALISTS:
            finalists[start] = pose
    best = finalists[0]
    for start in range(min(count, FINALISTS)):
        pose = finalists[start]
        for k in range(STEPS):
            # The parameters wait until the outline is in place, or they would latch on to the wrong edges.
            improve(model, &samples, outline, &pose, k < 3)
        judge(model, ink, &samples, outline, &pose)
        if pose.cost < best.cost:
            best = pose
    return best


cdef double read_ink(list strokes, Line* ink, double* center) except -1:
    """Thin the ink to fit a `Line` about the origin, with a unit diagonal. Return its true diagonal."""
    cdef double[2] low = [1e300, 1e300], high = [-1e300, -1e300]
    cdef double length = 0, size, since, x, y
    cdef const double* p
    cdef cnp.ndarray stroke
    cdef Py_ssize_t i, axis, width
    for stroke in strokes:
        if stroke.ndim != 2 or stroke.shape[1] < 2:
            raise ValueError("a stroke has shape (n, 2) or (n, 3)")
        p, width = <const double*>cnp.PyArray_DATA(stroke), stroke.shape[1]
        for i in range(stroke.shape[0]):
            for axis in range(2):
                low[axis], high[axis] = min(low[axis], p[axis]), max(high[axis], p[axis])
            if i:
                length += sqrt((p[0] - p[-width]) ** 2 + (p[1] - p[1 - width]) ** 2)
            p += width
    if low[0] > high[0]:
        raise ValueError("there is no ink to fit")
    center[0], center[1] = (low[0] + high[0]) / 2, (low[1] + high[1]) / 2
    size = sqrt((high[0] - low[0]) ** 2 + (high[1] - low[1]) ** 2) or 1.0
    ink.count = 0
    for stroke in strokes:
        p, width, since = <const double*>cnp.PyArray_DATA(stroke), stroke.shape[1], 0
        for i in range(stroke.shape[0]):
            if i:
                since += sqrt((p[0] - p[-width]) ** 2 + (p[1] - p[1 - width]) ** 2)
            if (i == 0 or i == stroke.shape[0] - 1 or since > length / 96) and ink.count < VERTICES:
                ink.x[ink.count], ink.y[ink.count] = (p[0] - center[0]) / size, (p[1] - center[1]) / size
                ink.drawn[ink.count] = i < stroke.shape[0] - 1
                ink.count += 1
                since = 0
            p += width
    return size


def fit(
    list strokes,
    cnp.ndarray weights,
    cnp.ndarray drawn,
    cnp.ndarray limits,
    int starts,
    bint tilts,
    bint mirrors,
    float aspect,
):
    cdef Line ink, outline
    cdef double[2] center = [0, 0]
    cdef double size = read_ink(strokes, &ink, center)
    cdef Model model = Model(
        <const float*>cnp.PyArray_DATA(weights), <const float*>cnp.PyArray_DATA(limits), limits.shape[0], tilts, aspect
    )
    cdef Pose pose
    cdef Py_ssize_t k
    outline.count = weights.shape[0]
    if not 2 <= outline.count <= VERTICES or model.parameters > PARAMETERS:
        raise ValueError(f"an outline has 2 to {<int>VERTICES} points and at most {<int>PARAMETERS} parameters")
    for k in range(outline.count):
        outline.drawn[k] = (<const char*>cnp.PyArray_DATA(drawn))[k]
    with nogil:
        pose = best_pose(&model, &ink, &outline, starts, mirrors)
    return [
        center[0] + size * pose.value[0],
        center[1] + size * pose.value[1],
        size * pose.value[3],
        size * pose.value[4],
        remainder(pose.value[2], 2 * M_PI),
        pose.flip < 0,
        pose.error,
    ] + [pose.value[5 + k] for k in range(model.parameters)]
