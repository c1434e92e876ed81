# Reading points, and the range that they must lie in.

cdef struct Point:
    double x, y

cdef struct Bounds:
    double left, top, right, bottom

cdef double MAX_MAGNITUDE = checks.MAX_MAGNITUDE
cdef double NEGLIGIBLE = 1e-100  # ink smaller than this is a dot, since its squares would underflow


cdef inline unsigned load_points(
    const double* xy, Py_ssize_t count, Point origin, vec* x, vec* y
) noexcept nogil:
    """Load points less `origin`, with zeros in lanes past `count`. Return a bit for each lane in range."""
    if count >= LANES:
        unzip(xy, x, y)
    else:
        unzip_few(xy, count, x, y)
        x[0] = if_less(LANE_INDEX, splat(count), x[0], splat(origin.x))
        y[0] = if_less(LANE_INDEX, splat(count), y[0], splat(origin.y))
    cdef unsigned in_range = less(x[0] * x[0] + y[0] * y[0], splat(MAX_MAGNITUDE * MAX_MAGNITUDE))
    x[0] -= splat(origin.x)
    y[0] -= splat(origin.y)
    return in_range


cdef inline Point point_at(const double* xy, Py_ssize_t index) noexcept nogil:
    return Point(xy[2 * index], xy[2 * index + 1])


cdef inline bint unpack(
    const double* xy, Py_ssize_t n, double* xs, double* ys, Bounds* bounds
) noexcept nogil:
    """Copy the points, less the first, to padded columns. Return whether all are in range."""
    cdef vec x, y, left = splat(0), top = left, right = left, bottom = left
    cdef Point origin = point_at(xy, 0)
    cdef unsigned in_range = ALL_LANES
    cdef Py_ssize_t i
    for i from 0 <= i < n by LANES:
        in_range &= load_points(xy + 2 * i, n - i, origin, &x, &y)
        store(xs + i, x)
        store(ys + i, y)
        left = vmin(left, x)
        right = vmax(right, x)
        top = vmin(top, y)
        bottom = vmax(bottom, y)
    bounds[0] = Bounds(least(left), least(top), most(right), most(bottom))
    return in_range == ALL_LANES


cdef inline double length(double x, double y) noexcept nogil:
    """Several times quicker than `hypot`, and safe for points in range."""
    return sqrt(x * x + y * y)
