# Least-squares lines and circles.

cdef struct LineFit:
    Point point, direction
    double rms

cdef struct ArcFit:
    Point center
    double radius, rms


cdef bint line_through(const double* xy, Py_ssize_t n, LineFit* fit) noexcept nogil:
    cdef vec x, y, sx = splat(0), sy = sx, sxx = sx, sxy = sx, syy = sx
    cdef Point origin = point_at(xy, 0), last = point_at(xy, n - 1)
    cdef unsigned in_range = ALL_LANES
    cdef Py_ssize_t i
    for i from 0 <= i < n by LANES:
        in_range &= load_points(xy + 2 * i, n - i, origin, &x, &y)
        sx += x
        sy += y
        sxx += x * x
        sxy += x * y
        syy += y * y
    cdef double share = 1.0 / n, mx = total(sx) * share, my = total(sy) * share
    cdef double xx = total(sxx) * share - mx * mx, yy = total(syy) * share - my * my
    cdef double covariance = total(sxy) * share - mx * my
    cdef double half = 0.5 * (xx - yy), spread = length(half, covariance)
    cdef double dx = half + spread if half >= 0 else covariance
    cdef double dy = covariance if half >= 0 else spread - half
    cdef double norm = length(dx, dy), across = 0.5 * (xx + yy) - spread
    if not norm > 0:
        dx, dy, norm = 1, 0, 1
    if dx * (last.x - origin.x) + dy * (last.y - origin.y) < 0:
        norm = -norm
    fit.point = Point(origin.x + mx, origin.y + my)
    fit.direction = Point(dx / norm, dy / norm)
    if across < 1e-6 * spread:  # the subtraction has lost most of its digits
        across = squares_off_line(xy, n, fit) * share
    fit.rms = sqrt(max(across, 0.0))
    return in_range == ALL_LANES


cdef double squares_off_line(const double* xy, Py_ssize_t n, const LineFit* fit) noexcept nogil:
    cdef vec x, y, off, squares = splat(0)
    cdef Py_ssize_t i
    for i from 0 <= i < n by LANES:
        load_points(xy + 2 * i, n - i, fit.point, &x, &y)
        off = y * splat(fit.direction.x) - x * splat(fit.direction.y)
        squares += off * off
    return total(squares)


cdef bint arc_through(const double* xy, Py_ssize_t n, ArcFit* fit) noexcept nogil:
    """The hyper fit (Al-Sharadqah and Chernov 2009), worked in the frame of the best line.

    There a nearly straight arc keeps its small moments, which would otherwise cancel out.
    """
    cdef LineFit line
    if not line_through(xy, n, &line):
        return False
    cdef vec x, y, u, v, z, suu = splat(0), svv = suu, suz = suu, svz = suu, szz = suu
    cdef vec dx = splat(line.direction.x), dy = splat(line.direction.y)
    cdef Py_ssize_t i
    for i from 0 <= i < n by LANES:
        load_points(xy + 2 * i, n - i, line.point, &x, &y)
        u = x * dx + y * dy
        v = y * dx - x * dy
        z = u * u + v * v
        suu += u * u
        svv += v * v
        suz += u * z
        svz += v * z
        szz += z * z
    # From here on the unit is the points' root mean square distance from their mean.
    cdef double squares = total(suu + svv), unit = sqrt(squares / n)
    cdef double rounding = 1e-15 * (fabs(line.point.x) + fabs(line.point.y))
    fit.center = line.point
    fit.radius, fit.rms = INFINITY, line.rms
    if unit <= max(rounding, 1e-60):
        fit.radius = 0
        return True
    if line.rms <= max(rounding, 1e-8 * unit):
        return True
    cdef double uu = total(suu) / squares, vv = total(svv) / squares
    cdef double uz = total(suz) / (squares * unit), vz = total(svz) / (squares * unit)
    cdef double root = hyper_root(uu, vv, uz, vz, total(szz) / (squares * unit * unit))
    cdef double cu = 0.5 * uz / (uu - root), cv = 0.5 * vz / (vv - root)
    cdef double radius = sqrt(cu * cu + cv * cv + 1 - 2 * root)
    if not radius < 1e8:
        return True
    cdef double cx = unit * (cu * line.direction.x - cv * line.direction.y)
    cdef double cy = unit * (cu * line.direction.y + cv * line.direction.x)
    fit.center = Point(line.point.x + cx, line.point.y + cy)
    fit.radius = unit * radius
    fit.rms = sqrt(squares_off_circle(xy, n, fit) / n)
    return True


cdef double hyper_root(double uu, double vv, double uz, double vz, double zz) noexcept nogil:
    """The least non-negative root of the fit's characteristic polynomial, by Newton's method."""
    cdef double a2 = 4 * uu * vv - 3 - zz, a1 = zz - 1 + 4 * uu * vv - uz * uz - vz * vz
    cdef double a0 = uz * uz * vv + vz * vz * uu - (zz - 1) * uu * vv
    cdef double root = 0, value = a0, guess, better
    cdef int _
    for _ in range(60):
        guess = root - value / (a1 + root * (2 * a2 + 16 * root * root))
        better = a0 + guess * (a1 + guess * (a2 + 4 * guess * guess))
        if not fabs(better) < fabs(value):
            break
        root, value = guess, better
    return root


cdef double squares_off_circle(const double* xy, Py_ssize_t n, const ArcFit* fit) noexcept nogil:
    cdef vec x, y, off, squares = splat(0)
    cdef Py_ssize_t i
    for i from 0 <= i < n by LANES:
        load_points(xy + 2 * i, n - i, fit.center, &x, &y)
        off = if_less(LANE_INDEX, splat(n - i), vsqrt(x * x + y * y) - splat(fit.radius), splat(0))
        squares += off * off
    return total(squares)
