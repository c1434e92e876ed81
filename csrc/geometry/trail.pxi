# A stroke as the segmenter sees it: no repeated points, a sound clock, and a polygon that follows it.

cdef struct Trail:
    double* x  # less the first point
    double* y
    double* travelled
    double* clock  # never runs backward; counts samples if the stroke has no usable time
    Py_ssize_t* source  # each point's index in the stroke
    Py_ssize_t count
    double pixel
    Py_ssize_t* vertices  # of the polygon
    Py_ssize_t vertex_count

cdef double POLYGON_TOLERANCE = 1.25  # pixels; just over the stair of a slanted line on a pixel grid


cdef inline Py_ssize_t trail_room(Py_ssize_t n) noexcept nogil:
    return 6 * padded(n + 1)


cdef bint follow(
    Trail* trail, const double* xyt, Py_ssize_t n, Py_ssize_t width, double* work
) noexcept nogil:
    cdef Py_ssize_t i, count = 0, ticks = 0, stride = padded(n + 1)
    cdef double* xs = work
    cdef double* ys = work + stride
    cdef double* travelled = work + 2 * stride
    cdef double* clock = work + 3 * stride
    cdef Py_ssize_t* source = <Py_ssize_t*>(work + 4 * stride)
    cdef double x, y, t = 0, last_x = NAN, last_y = NAN, last_t = xyt[width - 1], now = 0, tick
    cdef bint in_range = True
    for i in range(n):
        x, y = xyt[i * width], xyt[i * width + 1]
        if width == 3:
            t = xyt[i * width + 2]
            tick, last_t = t - last_t, t
            now += max(tick, 0.0)
            ticks += tick > 0
        in_range &= x * x + y * y + t * t < MAX_MAGNITUDE * MAX_MAGNITUDE
        xs[count], ys[count], clock[count], source[count] = x - xyt[0], y - xyt[1], now, i
        count += fabs(x - last_x) + fabs(y - last_y) != 0
        last_x, last_y = x, y
    if not in_range:
        return False
    store(xs + count, splat(xs[count - 1]))
    store(ys + count, splat(ys[count - 1]))
    cdef vec dx, dy
    for i from 0 <= i < count by LANES:
        dx = load(xs + i + 1) - load(xs + i)
        dy = load(ys + i + 1) - load(ys + i)
        store(travelled + i + 1, vsqrt(dx * dx + dy * dy))
        if 4 * ticks < count:
            store(clock + i, LANE_INDEX + splat(i))
    travelled[0] = now = 0
    for i in range(1, count):
        now += travelled[i]
        travelled[i] = now
    store(travelled + count, splat(now))
    trail[0] = Trail(xs, ys, travelled, clock, source, count, 0, <Py_ssize_t*>(work + 5 * stride), 0)
    return True


cdef double own_pixel(const Trail* trail) noexcept nogil:
    """Guess the smallest detail that was meant, from the stroke's size, its sampling and its noise."""
    cdef vec reach = splat(0)
    cdef Py_ssize_t i, n = trail.count
    for i from 0 <= i < n by LANES:
        reach = vmax(reach, load(trail.x + i) * load(trail.x + i) + load(trail.y + i) * load(trail.y + i))
    cdef double size = sqrt(most(reach)), step = trail.travelled[n - 1] / n
    # A stroke of very few points is all corners, not noise.
    cdef double noise = min(max(grid_of(trail), min(jitter_of(trail, size), size * n / 400)), size / 6)
    return max(size / 250, min(step / 3, size / 50), noise)


cdef inline double grid_of(const Trail* trail) noexcept nogil:
    """The device's own pixel if the pen often moved by just one, else 0."""
    cdef vec step, shortest = splat(INFINITY)
    cdef Py_ssize_t i, single = 0, diagonal = 0, steps = trail.count - 1
    for i from 0 <= i < steps by LANES:
        step = load(trail.travelled + i + 1) - load(trail.travelled + i)
        shortest = vmin(shortest, if_less(LANE_INDEX, splat(steps - i), step, shortest))
    cdef double grid = least(shortest)
    for i from 0 <= i < steps by LANES:
        step = load(trail.travelled + i + 1) - load(trail.travelled + i)
        single += count_bits(less(step, splat(1.001 * grid)) & first_lanes(steps - i))
        diagonal += count_bits(less(splat(1.414 * grid), step) & less(step, splat(1.415 * grid)))
    return grid if single >= 3 and 8 * single >= steps and diagonal else 0


cdef inline double jitter_of(const Trail* trail, double size) noexcept nogil:
    """The mean height of the small turns, short of zigzags, that are undone at the very next point."""
    cdef vec ax, ay, bx, by, cx, cy, turn1, turn2, height, heights = splat(0), count = heights
    cdef vec straight = splat(-1e-16 * size * size * size * size)
    cdef const double* x = trail.x
    cdef const double* y = trail.y
    cdef Py_ssize_t i, n = trail.count
    for i from 0 <= i < n - 3 by LANES:
        ax, ay = load(x + i + 1) - load(x + i), load(y + i + 1) - load(y + i)
        bx, by = load(x + i + 2) - load(x + i + 1), load(y + i + 2) - load(y + i + 1)
        cx, cy = load(x + i + 3) - load(x + i + 2), load(y + i + 3) - load(y + i + 2)
        turn1, turn2 = ax * by - ay * bx, bx * cy - by * cx
        height = vsqrt(vmin(turn1 * turn1 / (ax * ax + ay * ay), turn2 * turn2 / (cx * cx + cy * cy)))
        turn1 = if_less(LANE_INDEX, splat(n - 3 - i), turn1 * turn2, splat(0))
        turn1 = if_less(height, splat(size / 8), turn1, splat(0))
        turn1 = if_less(ax * bx + ay * by, splat(-1e-8 * size * size), splat(0), turn1)
        heights += if_less(turn1, straight, height, splat(0))
        count += if_less(turn1, straight, splat(1), splat(0))
    return total(heights) / (total(count) + 3)  # one or two such turns are more likely meant


cdef inline Py_ssize_t farthest_from_chord(
    const Trail* trail, Py_ssize_t a, Py_ssize_t b, Py_ssize_t first, Py_ssize_t past, double* squared
) noexcept nogil:
    cdef double ex = trail.x[b] - trail.x[a], ey = trail.y[b] - trail.y[a]
    cdef vec x, y, along, off, far = splat(-1), where = splat(first), index = LANE_INDEX + where
    cdef vec scale = splat(1 / max(ex * ex + ey * ey, 1e-300))
    cdef Py_ssize_t i
    for i from first <= i < past by LANES:
        x = load(trail.x + i) - splat(trail.x[a])
        y = load(trail.y + i) - splat(trail.y[a])
        along = vmin(vmax((x * splat(ex) + y * splat(ey)) * scale, splat(0)), splat(1))
        x -= along * splat(ex)
        y -= along * splat(ey)
        # Ink on a grid has many ties. The earliest point wins them, whatever the rounding.
        off = (x * x + y * y) * (splat(1) - splat(1e-8) * (index - splat(first)))
        off = if_less(index, splat(past), off, splat(-1))
        where = if_less(far, off, index, where)
        far = vmax(far, off)
        index += splat(LANES)
    squared[0] = most(far)
    return <Py_ssize_t>lane(where, lane_of_most(far))


cdef void trace_polygon(Trail* trail, Py_ssize_t a, Py_ssize_t b, int depth) noexcept nogil:
    """Add the vertices after `a`, up to `b`, by the method of Ramer, Douglas and Peucker."""
    cdef double squared = 0, tolerance = POLYGON_TOLERANCE * trail.pixel
    cdef Py_ssize_t split = a, quarter = (b - a) // 4
    if b - a > 1:
        split = farthest_from_chord(trail, a, b, a + 1, b, &squared)
    if squared <= tolerance * tolerance:
        add_polygon_vertex(trail, b)
        return
    if depth > 24 and quarter > 4:  # a long zigzag or spiral would shed one vertex a pass
        split = farthest_from_chord(trail, a, b, a + quarter, b - quarter, &squared)
    trace_polygon(trail, a, split, depth + 1)
    trace_polygon(trail, split, b, depth + 1)


cdef inline void add_polygon_vertex(Trail* trail, Py_ssize_t b) noexcept nogil:
    """Add `b`, in place of the last vertex if that was split off a side that turns out straight."""
    cdef Py_ssize_t a, middle, count = trail.vertex_count
    cdef double ax, ay, bx, by, cross
    if count >= 2:
        a, middle = trail.vertices[count - 2], trail.vertices[count - 1]
        ax, ay = trail.x[middle] - trail.x[a], trail.y[middle] - trail.y[a]
        bx, by = trail.x[b] - trail.x[middle], trail.y[b] - trail.y[middle]
        cross = (ax * by - ay * bx) / (0.7 * trail.pixel)
        count -= (ax * bx + ay * by > 0) & (cross * cross < (ax + bx) * (ax + bx) + (ay + by) * (ay + by))
    trail.vertices[count] = b
    trail.vertex_count = count + 1


cdef inline Py_ssize_t last_point_within(const Trail* trail, double distance) noexcept nogil:
    """The last point, short of the very last, that is no farther along the ink than `distance`."""
    cdef Py_ssize_t half, low = 0, count = trail.count - 1
    while count > 1:
        half = count // 2
        low += half if trail.travelled[low + half] <= distance else 0
        count -= half
    return low


cdef struct Place:
    double x, y, travelled, clock


cdef inline Place place_at(const Trail* trail, double distance) noexcept nogil:
    distance = min(max(distance, 0.0), trail.travelled[trail.count - 1])
    cdef Py_ssize_t i = last_point_within(trail, distance)
    cdef double step = max(trail.travelled[i + 1] - trail.travelled[i], 1e-300)
    cdef double share = (distance - trail.travelled[i]) / step
    return Place(
        trail.x[i] + share * (trail.x[i + 1] - trail.x[i]),
        trail.y[i] + share * (trail.y[i + 1] - trail.y[i]),
        distance,
        trail.clock[i] + share * (trail.clock[i + 1] - trail.clock[i]),
    )
