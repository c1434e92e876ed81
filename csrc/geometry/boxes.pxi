# The rectangle of least area around a hull. One of its sides lies along an edge of the hull.

cdef struct BoxFit:
    Point center
    double long_side, short_side
    Point direction  # of the long side

cdef enum:
    FEW_VERTICES = 10 * LANES  # up to here, trying every vertex on every edge beats rotating calipers

# Boxes of equal area are common (every acute triangle has three), so the longest edge wins a tie.
cdef double TIE_BREAK = 1e-12


cdef inline void best_box_on_edges(
    const Hull* hull, Py_ssize_t first, Py_ssize_t past, BoxFit* box
) noexcept nogil:
    cdef vec ex, ey, squared, along, across, left, right, low, high, area
    cdef vec best = splat(INFINITY), best_ex = splat(1), best_ey = splat(0)
    cdef vec best_left = best_ey, best_right = best_ey, best_low = best_ey, best_high = best_ey
    cdef Py_ssize_t i, j
    for i from first <= i < past by LANES:
        ex = load(hull.x + i + 1) - load(hull.x + i)
        ey = load(hull.y + i + 1) - load(hull.y + i)
        squared = ex * ex + ey * ey
        left = splat(INFINITY)
        right = high = splat(-INFINITY)
        low = load(hull.y + i) * ex - load(hull.x + i) * ey
        for j in range(hull.count):
            along = splat(hull.x[j]) * ex + splat(hull.y[j]) * ey
            across = splat(hull.y[j]) * ex - splat(hull.x[j]) * ey
            left = vmin(left, along)
            right = vmax(right, along)
            low = vmin(low, across)
            high = vmax(high, across)
        area = (right - left) * (splat(1) / squared) * (high - low) - splat(TIE_BREAK) * squared
        area = if_less(splat(1e-300), squared, area, splat(INFINITY))
        best_ex = if_less(area, best, ex, best_ex)
        best_ey = if_less(area, best, ey, best_ey)
        best_left = if_less(area, best, left, best_left)
        best_right = if_less(area, best, right, best_right)
        best_low = if_less(area, best, low, best_low)
        best_high = if_less(area, best, high, best_high)
        best = vmin(area, best)
    cdef int k = lane_of_least(best)
    cdef double scale = 1 / length(lane(best_ex, k), lane(best_ey, k))
    cdef double dx = lane(best_ex, k) * scale, dy = lane(best_ey, k) * scale
    cdef double width = lane(best_right - best_left, k) * scale
    cdef double height = lane(best_high - best_low, k) * scale
    cdef double u = 0.5 * scale * lane(best_right + best_left, k)
    cdef double v = 0.5 * scale * lane(best_high + best_low, k)
    box.center = Point(u * dx - v * dy, u * dy + v * dx)
    box.long_side = max(width, height)
    box.short_side = min(width, height)
    box.direction = Point(dx, dy) if width >= height else Point(-dy, dx)


cdef inline Py_ssize_t climb(const Hull* hull, Py_ssize_t step, double dx, double dy) noexcept nogil:
    """Walk on from `step`, which counts through two laps, to the vertex that is farthest along (dx, dy)."""
    cdef Py_ssize_t i
    while step < 2 * hull.count - 1:
        i = wrapped(hull, step)
        if (hull.x[i + 1] - hull.x[i]) * dx + (hull.y[i + 1] - hull.y[i]) * dy <= 0:
            break
        step += 1
    return step


cdef inline Py_ssize_t wrapped(const Hull* hull, Py_ssize_t step) noexcept nogil:
    return step - hull.count if step >= hull.count else step


cdef Py_ssize_t best_edge_by_calipers(const Hull* hull) noexcept nogil:
    cdef const double* x = hull.x
    cdef const double* y = hull.y
    cdef Py_ssize_t i, ahead = 0, opposite = 0, behind = 0, edge = 0, r, t, l
    cdef double ex, ey, squared, area, best = INFINITY
    for i in range(hull.count):
        ex, ey = x[i + 1] - x[i], y[i + 1] - y[i]
        ahead = climb(hull, max(ahead, i), ex, ey)
        opposite = climb(hull, max(opposite, ahead), -ey, ex)
        behind = climb(hull, max(behind, opposite), -ex, -ey)
        r, t, l = wrapped(hull, ahead), wrapped(hull, opposite), wrapped(hull, behind)
        squared = ex * ex + ey * ey
        area = ((x[r] - x[l]) * ex + (y[r] - y[l]) * ey) / squared * ((y[t] - y[i]) * ex - (x[t] - x[i]) * ey)
        area -= TIE_BREAK * squared
        if area < best:
            best, edge = area, i
    return edge


cdef inline void box_around_hull(const Hull* hull, BoxFit* box) noexcept nogil:
    cdef Py_ssize_t first = 0, past = hull.count
    if hull.count > FEW_VERTICES:
        first = best_edge_by_calipers(hull)
        past = first + 1
    best_box_on_edges(hull, first, past, box)


cdef inline Py_ssize_t box_room(Py_ssize_t n) noexcept nogil:
    return hull_room(n) + 2 * padded(n + 1)


cdef bint box_around(const double* xy, Py_ssize_t n, double* work, BoxFit* box) noexcept nogil:
    cdef Hull hull = Hull(work, work + padded(n + 1), 0)
    if not hull_around(xy, n, work + 2 * padded(n + 1), &hull):
        return False
    box_around_hull(&hull, box)
    box.center = Point(box.center.x + xy[0], box.center.y + xy[1])
    return True


cdef inline double angle_of(const BoxFit* box) noexcept nogil:
    return atan(box.direction.y / box.direction.x) + 0.0 if box.direction.x != 0 else M_PI_2
