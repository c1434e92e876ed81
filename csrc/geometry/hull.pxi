# Convex hulls, by quickhull over vectors.

cdef struct Hull:
    # Vertices turn from +x toward +y. The first is repeated after the last, and the rest is padding.
    double* x
    double* y
    Py_ssize_t count

cdef struct Peeling:
    Hull* hull
    Py_ssize_t stride  # from a point's x to its y, in both stacks of points
    double tolerance  # points this near an edge are on it


cdef inline void add_vertex(Hull* hull, double x, double y) noexcept nogil:
    hull.x[hull.count] = x
    hull.y[hull.count] = y
    hull.count += 1


cdef inline void close_hull(Hull* hull) noexcept nogil:
    store(hull.x + hull.count, splat(hull.x[0]))
    store(hull.y + hull.count, splat(hull.y[0]))


cdef void peel(
    const Peeling* job, double* points, Py_ssize_t n, double* spare, Point a, Point c, Point b
) noexcept nogil:
    """Add the vertices between `a` and `b`, given that `c` is one and that `points` hold the others.

    `points` and `spare` are the tops of two stacks. Points outside a-c move to the other stack and
    those outside c-b stay, so neither stack outgrows the input.
    """
    cdef vec x, y, out1, out2, far1 = splat(0), far2 = far1, x1 = far1, y1 = far1, x2 = far1, y2 = far1
    cdef vec margin1 = splat(job.tolerance * (fabs(c.x - a.x) + fabs(c.y - a.y)))
    cdef vec margin2 = splat(job.tolerance * (fabs(b.x - c.x) + fabs(b.y - c.y)))
    cdef Py_ssize_t i, n1 = 0, n2 = 0, stride = job.stride
    cdef unsigned bits1, bits2
    cdef int best
    for i from 0 <= i < n by LANES:
        x = if_less(LANE_INDEX, splat(n - i), load(points + i), splat(c.x))
        y = if_less(LANE_INDEX, splat(n - i), load(points + stride + i), splat(c.y))
        out1 = (x - splat(c.x)) * splat(c.y - a.y) - (y - splat(c.y)) * splat(c.x - a.x)
        out2 = (x - splat(c.x)) * splat(b.y - c.y) - (y - splat(c.y)) * splat(b.x - c.x)
        out2 = if_less(margin1, out1, splat(0), out2)
        bits1 = less(margin1, out1)
        bits2 = less(margin2, out2)
        pack(spare + n1, x, bits1)
        pack(spare + stride + n1, y, bits1)
        pack(points + n2, x, bits2)
        pack(points + stride + n2, y, bits2)
        n1 += count_bits(bits1)
        n2 += count_bits(bits2)
        x1 = if_less(far1, out1, x, x1)
        y1 = if_less(far1, out1, y, y1)
        far1 = vmax(far1, out1)
        x2 = if_less(far2, out2, x, x2)
        y2 = if_less(far2, out2, y, y2)
        far2 = vmax(far2, out2)
    best = lane_of_most(far1)
    cdef Point peak1 = Point(lane(x1, best), lane(y1, best))
    best = lane_of_most(far2)
    cdef Point peak2 = Point(lane(x2, best), lane(y2, best))
    if n1 > 1:
        peel(job, spare, n1, points + n2, a, peak1, c)
    else:
        add_vertex(job.hull, peak1.x, peak1.y)
        job.hull.count -= 1 - n1  # takes it back if there was none, without a branch to mispredict
    add_vertex(job.hull, c.x, c.y)
    if n2 > 1:
        peel(job, points, n2, spare, c, peak2, b)
    else:
        add_vertex(job.hull, peak2.x, peak2.y)
        job.hull.count -= 1 - n2


cdef inline Py_ssize_t hull_room(Py_ssize_t n) noexcept nogil:
    return 4 * padded(n)


cdef bint hull_around(const double* xy, Py_ssize_t n, double* work, Hull* hull) noexcept nogil:
    """Find the hull of the points less the first, and return whether they are in range.

    The hull's columns must each hold `padded(n + 1)`.
    """
    cdef Bounds box
    cdef Py_ssize_t i, stride = padded(n)
    cdef bint in_range = unpack(xy, n, work, work + stride, &box)
    # The extremes along the longer side are the true ends of straight ink; the other two may be noise.
    cdef bint wide = box.right - box.left >= box.bottom - box.top
    cdef double low = box.left if wide else box.top, high = box.right if wide else box.bottom
    cdef const double* along = work if wide else work + stride
    cdef const double* across = work + stride if wide else work
    cdef vec at_low = splat(INFINITY), at_high = at_low
    for i from 0 <= i < n by LANES:
        at_low = if_less(splat(low), load(along + i), at_low, vmin(at_low, load(across + i)))
        at_high = if_less(load(along + i), splat(high), at_high, vmin(at_high, load(across + i)))
    cdef Point a = Point(low, least(at_low)), b = Point(high, least(at_high))
    if not wide:
        a.x, a.y, b.x, b.y = a.y, a.x, b.y, b.x
    cdef Peeling job = Peeling(hull, stride, 1e-11 * (high - low))
    hull.count = 0
    add_vertex(hull, a.x, a.y)
    if NEGLIGIBLE < high - low < 4 * MAX_MAGNITUDE:
        peel(&job, work, n, work + 2 * stride, a, b, a)
    close_hull(hull)
    return in_range
