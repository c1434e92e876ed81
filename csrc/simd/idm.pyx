"""The feature images of Ouyang and Davis 2009 and their deformable match."""

from libc.math cimport fabsf, pow, sqrt, sqrtf
from libc.string cimport memcpy, memset

include "groups.pxi"

cdef enum:
    SIDE = 24
    POOLED = 12
    IMAGES = 5
    FEATURES = IMAGES * POOLED * POOLED
    # The images lie in one flat array with two blank cells between rows and two blank rows between
    # images, so that each pass of the blur is a single loop.
    ROW = SIDE + 2
    IMAGE = ROW * ROW
    MARGIN = 2 * ROW + 12
    CANVAS = IMAGES * IMAGE + 2 * MARGIN
    MOST_STEPS = 8192

cdef double SPAN = 2.5  # deviations from the centre to the edge
cdef double STEP = 0.75  # cells between samples


cdef struct Frame:
    # A point's cell is `matrix` times its offset from (x, y), plus (column, row).
    double x, y, column, row
    double matrix[4]
    double step
    bint crop


cdef inline bint continues(const Group* group, Py_ssize_t k) noexcept nogil:
    """Whether piece k of the group starts on the very point where the one before it ended."""
    if k <= 0 or k >= group.count:
        return False
    cdef Py_ssize_t last = group.offsets[group.pieces[k - 1] + 1] - 1, first = group.offsets[group.pieces[k]]
    if last < group.offsets[group.pieces[k - 1]] or first == group.offsets[group.pieces[k] + 1]:
        return False
    cdef const double* a = group.points + last * group.width
    cdef const double* b = group.points + first * group.width
    return a[0] == b[0] and a[1] == b[1]


cdef void find_frame(
    const Group* group, const double* warp, double stretch, const double* window, Frame* frame
) noexcept nogil:
    cdef double length = 0, sx = 0, sy = 0, sxx = 0, syy = 0
    cdef double dots = 0, dx = 0, dy = 0, dxx = 0, dyy = 0
    cdef double x, y, px, py, run
    cdef const double* point
    cdef Py_ssize_t k, i, first, past
    frame.x = frame.y = 0
    for k in range(group.count):
        first, past = group.offsets[group.pieces[k]], group.offsets[group.pieces[k] + 1]
        if first == past:
            continue
        point = group.points + first * group.width
        if dots == 0:
            frame.x, frame.y = point[0], point[1]
        for i in range(past - first):
            px, py = x, y
            x = warp[0] * (point[0] - frame.x) + warp[1] * (point[1] - frame.y)
            y = warp[2] * (point[0] - frame.x) + warp[3] * (point[1] - frame.y)
            point += group.width
            if i == 0:
                dots += 1; dx += x; dy += y; dxx += x * x; dyy += y * y
                continue
            run = sqrt((x - px) * (x - px) + (y - py) * (y - py))
            length += run
            sx += run * (x + px)
            sy += run * (y + py)
            sxx += run * (x * x + x * px + px * px)
            syy += run * (y * y + y * py + py * py)

    cdef double cx, cy, wide, high, mean
    frame.crop = window != NULL
    if window != NULL:
        cx = window[0] - (warp[0] * frame.x + warp[1] * frame.y)
        cy = window[1] - (warp[2] * frame.x + warp[3] * frame.y)
        wide, high = window[2] / SPAN, window[3] / SPAN
    else:
        if length > 0:
            cx, cy, sxx, syy = sx / (2 * length), sy / (2 * length), sxx / (3 * length), syy / (3 * length)
        else:
            dots = max(dots, 1.0)
            cx, cy, sxx, syy = dx / dots, dy / dots, dxx / dots, dyy / dots
        wide, high = sqrt(max(sxx - cx * cx, 0.0)), sqrt(max(syy - cy * cy, 0.0))
        mean = max(wide, high)
        wide, high = max(wide, 0.1 * mean), max(high, 0.1 * mean)
        if stretch != 1 and mean > 0:
            wide, high = mean * pow(wide / mean, stretch), mean * pow(high / mean, stretch)
    if not (wide > 1e-150 and high > 1e-150):
        wide = high = 1
    wide, high = SIDE / (2 * SPAN * wide), SIDE / (2 * SPAN * high)
    frame.matrix[0], frame.matrix[1] = warp[0] * wide, warp[1] * wide
    frame.matrix[2], frame.matrix[3] = warp[2] * high, warp[3] * high
    frame.column, frame.row = (SIDE - 1) / 2.0 - cx * wide, (SIDE - 1) / 2.0 - cy * high
    frame.step = max(STEP, length * max(wide, high) / MOST_STEPS)


cdef inline void dab(float* image, float x, float y, float amount, bint crop) noexcept nogil:
    if crop and not (-0.5 <= x <= SIDE - 0.5 and -0.5 <= y <= SIDE - 0.5):
        return
    # Written so that NaN lands on cell 0.
    x = (x if x < SIDE - 1 else SIDE - 1) if x > 0 else 0
    y = (y if y < SIDE - 1 else SIDE - 1) if y > 0 else 0
    cdef int column = <int>x, row = <int>y
    cdef float right = x - column, lower = (y - row) * amount, upper = amount - lower
    image += row * ROW + column
    image[0] += upper - upper * right
    image[1] += upper * right
    image[ROW] += lower - lower * right
    image[ROW + 1] += lower * right


cdef inline void chord(float* images, float x0, float y0, float x1, float y1, bint crop) noexcept nogil:
    """Share a short piece of ink between the two orientations on either side of its own."""
    cdef float dx = x1 - x0, dy = y1 - y0, across = fabsf(dx), down = fabsf(dy)
    if not 0 < across + down < 1e18:
        return
    cdef float length = sqrtf(dx * dx + dy * dy), slope = min(across, down) / max(across, down)
    # atan(slope) over 45 degrees, to within 0.002.
    cdef float slanted = slope + slope * (1 - slope) * (<float>0.3116 + <float>0.0844 * slope)
    cdef float x = (x0 + x1) / 2, y = (y0 + y1) / 2
    dab(images + (0 if across > down else 2 * IMAGE), x, y, length * (1 - slanted), crop)
    dab(images + (IMAGE if dx * dy > 0 else 3 * IMAGE), x, y, length * slanted, crop)


cdef void draw(const Group* group, const Frame* frame, float* images) noexcept nogil:
    cdef double x = 0, y = 0, px, py, run, ahead = 0
    cdef float sample_x = 0, sample_y = 0, next_x, next_y
    cdef const double* point
    cdef Py_ssize_t k, i, first, past, steps = 0
    for k in range(group.count):
        first, past = group.offsets[group.pieces[k]], group.offsets[group.pieces[k] + 1]
        point = group.points + first * group.width
        for i in range(past - first):
            px, py = x, y
            x = frame.matrix[0] * (point[0] - frame.x) + frame.matrix[1] * (point[1] - frame.y) + frame.column
            y = frame.matrix[2] * (point[0] - frame.x) + frame.matrix[3] * (point[1] - frame.y) + frame.row
            point += group.width
            if i == 0:
                if not continues(group, k):
                    sample_x, sample_y, ahead = x, y, frame.step
                    dab(images + 4 * IMAGE, x, y, 1, frame.crop)
                continue
            run = sqrt((x - px) * (x - px) + (y - py) * (y - py))
            while ahead < run and steps <= MOST_STEPS:
                next_x, next_y = px + (x - px) * (ahead / run), py + (y - py) * (ahead / run)
                chord(images, sample_x, sample_y, next_x, next_y, frame.crop)
                sample_x, sample_y = next_x, next_y
                ahead += frame.step
                steps += 1
            ahead -= run
        if past > first and not continues(group, k + 1):
            chord(images, sample_x, sample_y, x, y, frame.crop)
            dab(images + 4 * IMAGE, x, y, 1, frame.crop)
    # Ink that is traced twice is no blacker.
    for i in range(IMAGES * IMAGE):
        images[i] = images[i] if images[i] < 1 else 1


cdef void blur_and_pool(const float* images, float* out) noexcept nogil:
    cdef float across[CANVAS]
    cdef float taller[SIDE]
    cdef float* row
    cdef float near = 0.6065, far = 0.1353, gain = 0.4026, upper, lower
    cdef Py_ssize_t i, image, y
    memset(across, 0, MARGIN * sizeof(float))
    for i in range(IMAGES * IMAGE):
        across[MARGIN + i] = gain * (
            images[i] + near * (images[i - 1] + images[i + 1]) + far * (images[i - 2] + images[i + 2])
        )
    for image in range(IMAGES):
        for y in range(POOLED):
            row = across + MARGIN + image * IMAGE + 2 * y * ROW
            for i in range(SIDE):
                upper = row[i] + near * (row[i - ROW] + row[i + ROW]) + far * (row[i - 2 * ROW] + row[i + 2 * ROW])
                lower = row[i + ROW] + near * (row[i] + row[i + 2 * ROW]) + far * (row[i - ROW] + row[i + 3 * ROW])
                taller[i] = upper if upper > lower else lower
            for i in range(POOLED):
                out[i] = taller[2 * i] if taller[2 * i] > taller[2 * i + 1] else taller[2 * i + 1]
            out += POOLED


cdef void copy_cells(const float* images, float* out) noexcept nogil:
    cdef Py_ssize_t image, y
    for image in range(IMAGES):
        for y in range(SIDE):
            memcpy(out + (image * SIDE + y) * SIDE, images + image * IMAGE + y * ROW, SIDE * sizeof(float))


def features(
    cnp.ndarray points,
    cnp.ndarray offsets,
    cnp.ndarray members,
    cnp.ndarray bounds,
    cnp.ndarray warps,
    double stretch,
    cnp.ndarray windows,
    bint pooled,
):
    cdef Groups groups
    cdef Group group
    cdef Frame frame
    cdef float canvas[CANVAS]
    cdef const double* window = optional(windows)
    cdef const double* warp
    cdef Py_ssize_t g
    read_groups(&groups, points, offsets, members, bounds, warps)
    cdef cnp.npy_intp[2] shape = [bounds.shape[0] - 1, FEATURES if pooled else IMAGES * SIDE * SIDE]
    cdef cnp.ndarray result = cnp.PyArray_EMPTY(2, shape, cnp.NPY_FLOAT32, 0)
    cdef float* out = <float*>cnp.PyArray_DATA(result)
    with nogil:
        for g in range(shape[0]):
            warp = pick(&groups, g, &group)
            find_frame(&group, warp, stretch, window + 4 * g if window else NULL, &frame)
            memset(canvas, 0, sizeof(canvas))
            draw(&group, &frame, canvas + MARGIN)
            if pooled:
                blur_and_pool(canvas + MARGIN, out + g * shape[1])
            else:
                copy_cells(canvas + MARGIN, out + g * shape[1])
    return result


cdef enum:
    # For matching, each 12 by 12 image sits in a blank 16 by 16 one.
    WIDE = 16
    PADDED = WIDE * WIDE
    STACK = IMAGES * PADDED + 4 * WIDE


cdef inline void pad(const float* cells, float* padded) noexcept nogil:
    cdef Py_ssize_t image, y
    for image in range(IMAGES):
        for y in range(POOLED):
            memcpy(
                padded + image * PADDED + (y + 2) * WIDE + 2,
                cells + (image * POOLED + y) * POOLED,
                POOLED * sizeof(float),
            )


cdef float deformed_distance(const float* a, const float* b) noexcept nogil:
    cdef float squares[PADDED + 2 * WIDE]
    cdef float columns[PADDED]
    cdef float best[POOLED * WIDE]
    cdef float total, difference
    cdef const float* shifted
    cdef Py_ssize_t i, image, shift
    for i in range(POOLED * WIDE):
        best[i] = 1e30
    for shift in range(9):
        shifted = b + (shift // 3 - 1) * WIDE + shift % 3 - 1
        for i in range(WIDE, PADDED):
            total = 0
            for image in range(IMAGES):
                difference = a[image * PADDED + i] - shifted[image * PADDED + i]
                total += difference * difference
            squares[i] = total
        for i in range((POOLED + 1) * WIDE):
            columns[i] = squares[i + WIDE] + squares[i + 2 * WIDE] + squares[i + 3 * WIDE]
        for i in range(POOLED * WIDE):
            total = columns[i + 1] + columns[i + 2] + columns[i + 3]
            best[i] = total if total < best[i] else best[i]
    total = 0
    for image in range(POOLED):
        for i in range(POOLED):
            total += best[image * WIDE + i]
    return total


def distances(cnp.ndarray query, cnp.ndarray templates):
    cdef float a[STACK]
    cdef float b[STACK]
    cdef cnp.npy_intp count = templates.shape[0], t
    cdef cnp.ndarray result = cnp.PyArray_EMPTY(1, &count, cnp.NPY_FLOAT32, 0)
    cdef float* out = <float*>cnp.PyArray_DATA(result)
    cdef const float* rows = <const float*>cnp.PyArray_DATA(templates)
    memset(a, 0, sizeof(a))
    memset(b, 0, sizeof(b))
    pad(<const float*>cnp.PyArray_DATA(query), a)
    with nogil:
        for t in range(count):
            pad(rows + t * FEATURES, b + WIDE)
            out[t] = deformed_distance(a, b + WIDE)
    return result
