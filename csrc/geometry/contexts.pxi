# Shape contexts (Belongie, Malik and Puzicha 2002) and the chi-squared cost of pairing them.

cdef enum:
    RINGS = 5  # out to 1/8, 1/4, 1/2, 1 and 2 times the mean distance between points
    SECTORS = 12
    HALF_TURN = 6  # in sectors
    BINS = RINGS * SECTORS

cdef struct Shape:
    double* x
    double* y
    double* contexts  # a row for each bin, a column for each point; a column sums to 1, or is empty
    double* sums
    Py_ssize_t count, stride

# Formal shapes are full of exact multiples of 15 degrees, so the sectors' edges keep clear of those.
cdef double SECTOR_COS[HALF_TURN]
cdef double SECTOR_SIN[HALF_TURN]
cdef int sector
for sector in range(HALF_TURN):
    SECTOR_COS[sector] = cos((sector + 0.25) * 2 * M_PI / SECTORS)
    SECTOR_SIN[sector] = sin((sector + 0.25) * 2 * M_PI / SECTORS)


cdef inline Py_ssize_t shape_room(Py_ssize_t n) noexcept nogil:
    return (BINS + 4) * padded(n)


cdef bint describe(Shape* shape, const double* xy, Py_ssize_t n, double* work) noexcept nogil:
    """Centre the points' box, scale its diagonal to 1, and find each point's context."""
    cdef Py_ssize_t i, stride = padded(n)
    cdef Bounds box
    memset(work, 0, shape_room(n) * sizeof(double))
    shape[0] = Shape(work, work + stride, work + 4 * stride, work + 2 * stride, n, stride)
    if not unpack(xy, n, shape.x, shape.y, &box):
        return False
    cdef double scale = 1 / max(length(box.right - box.left, box.bottom - box.top), NEGLIGIBLE)
    for i in range(n):
        shape.x[i] = (shape.x[i] - 0.5 * (box.left + box.right)) * scale
        shape.y[i] = (shape.y[i] - 0.5 * (box.top + box.bottom)) * scale
    cdef double mean = mean_separation(shape)
    for i in range(n):
        bin_neighbours(shape, i, mean, work + 3 * stride)
        count_bins(shape, i, work + 3 * stride)
    return True


cdef double mean_separation(const Shape* shape) noexcept nogil:
    cdef vec dx, dy, distances = splat(0)
    cdef Py_ssize_t i, j, n = shape.count
    for i in range(n):
        for j from 0 <= j < i by LANES:
            dx = load(shape.x + j) - splat(shape.x[i])
            dy = load(shape.y + j) - splat(shape.y[i])
            distances += if_less(LANE_INDEX, splat(i - j), vsqrt(dx * dx + dy * dy), splat(0))
    return 2 * total(distances) / max(n * (n - 1), 1)


cdef void bin_neighbours(const Shape* shape, Py_ssize_t i, double mean, double* bins) noexcept nogil:
    """Find each point's bin as seen from point i: BINS or more if it is too far, or in the same place."""
    cdef vec dx, dy, squared, side, index, zero = splat(0)
    cdef Py_ssize_t j
    cdef int k
    cdef double inner = mean * mean / 64 * (1 + 1e-9)  # two points are exactly the mean apart
    for j from 0 <= j < shape.count by LANES:
        dx = load(shape.x + j) - splat(shape.x[i])
        dy = load(shape.y + j) - splat(shape.y[i])
        squared = dx * dx + dy * dy
        side = dy * splat(SECTOR_COS[0]) - dx * splat(SECTOR_SIN[0])
        index = if_less(side, zero, splat(HALF_TURN), zero)
        for k in range(1, HALF_TURN):
            index = if_less(
                side * (dy * splat(SECTOR_COS[k]) - dx * splat(SECTOR_SIN[k])), zero, index, index + splat(1)
            )
        for k in range(RINGS):
            index = if_less(squared, splat(inner * (1 << 2 * k)), index, index + splat(SECTORS))
        store(bins + j, if_less(squared, splat(1e-20), splat(BINS), index))


cdef void count_bins(Shape* shape, Py_ssize_t i, const double* bins) noexcept nogil:
    cdef int counts[BINS + SECTORS]
    cdef int k, inside = 0
    cdef Py_ssize_t j
    memset(counts, 0, sizeof(counts))
    for j in range(shape.count):
        counts[<int>bins[j]] += 1
    for k in range(BINS):
        inside += counts[k]
    cdef double share = 1.0 / max(inside, 1)
    for k in range(BINS):
        shape.contexts[k * shape.stride + i] = counts[k] * share
    shape.sums[i] = inside > 0


cdef void chi_squared(const Shape* a, const Shape* b, double* costs) noexcept nogil:
    """Fill a row of `b.stride` costs for each point of `a`.

    Half the sum of (g - h)^2 / (g + h) is half the sum of g + h less twice the sum of gh / (g + h),
    and in that form the many empty bins of g can be skipped.
    """
    cdef double shares[BINS]
    cdef const double* rows[BINS]
    cdef vec g, h, g2, h2, cost
    cdef Py_ssize_t i, j
    cdef int k, used
    for i in range(a.count):
        used = 0
        for k in range(BINS):
            shares[used], rows[used] = a.contexts[k * a.stride + i], b.contexts + k * b.stride
            used += shares[used] > 0
        for j from 0 <= j < b.count by LANES:
            cost = splat(0)
            if used % 2:
                g, h = splat(shares[0]), load(rows[0] + j)
                cost = g * h / (g + h)
            # Two terms share a division, which costs more than all the rest.
            for k from used % 2 <= k < used by 2:
                g, h = splat(shares[k]), load(rows[k] + j)
                g2, h2 = splat(shares[k + 1]), load(rows[k + 1] + j)
                cost += (g * h * (g2 + h2) + g2 * h2 * (g + h)) / ((g + h) * (g2 + h2))
            cost = splat(0.5) * (splat(a.sums[i]) + load(b.sums + j)) - splat(2) * cost
            store(costs + i * b.stride + j, if_less(cost, splat(1e-13), splat(0), cost))
