# Segment points (Gennari 2005, section 4.1): curvature maxima, changes of its sign, and speed minima.
# Only the vertices of the trail's polygon are tried as curvature maxima, which makes the result
# hold under any sampling, down to strokes that are nothing but corners.

cdef double ARM = 5  # pixels to each side over which curvature is taken
cdef double MIN_SEGMENT = 3  # pixels
cdef double MIN_CURVATURE = 0.75  # degrees a pixel
cdef double SLOW = 0.8, PAUSED = 0.25  # of the mean speed
cdef double GENTLE = 20, CLEAR = 33, SHARP = 70  # degrees of turn at a vertex
cdef double MIN_ARC = 36  # degrees; what turns less is a line

cdef struct Cuts:
    Py_ssize_t* at
    Py_ssize_t count


cdef inline double turn_between(double ax, double ay, double bx, double by) noexcept nogil:
    """The signed angle in degrees, to within a quarter of one; `atan2` would be most of the cost."""
    cdef double cross = ax * by - ay * bx, dot = ax * bx + ay * by
    cdef double tangent = (fabs(cross) - fabs(dot)) / (fabs(cross) + fabs(dot) + 1e-300)
    cdef double acute = 45 + tangent * (45 + 15.64 * (1 - fabs(tangent)))
    return copysign(90 - copysign(90 - acute, dot), cross)


cdef inline double turn_over(const Trail* trail, Py_ssize_t i, Place before, Place after) noexcept nogil:
    cdef double x = trail.x[i], y = trail.y[i]
    return turn_between(x - before.x, y - before.y, after.x - x, after.y - y)


cdef inline double mean_speed(const Trail* trail) noexcept nogil:
    """The first step is left out: it holds the time for which the pen rested after landing."""
    cdef Py_ssize_t last = trail.count - 1
    return (trail.travelled[last] - trail.travelled[1]) / (trail.clock[last] - trail.clock[1])


cdef inline bint slower_than(double speed, Place before, Place after) noexcept nogil:
    return after.travelled - before.travelled < speed * (after.clock - before.clock)


cdef bint is_corner(const Trail* trail, const double* turns, Py_ssize_t v) noexcept nogil:
    cdef Py_ssize_t i = trail.vertices[v]
    cdef double turn = fabs(turns[v]), sign = copysign(1, turns[v]), here = trail.travelled[i]
    if turn >= SHARP:
        return True
    cdef double behind = here - trail.travelled[trail.vertices[v - 1]]
    cdef double ahead = trail.travelled[trail.vertices[v + 1]] - here
    cdef double onward = sign * (turns[v + 1] if ahead < behind else turns[v - 1])
    if max(behind, ahead) > 4 * min(behind, ahead):  # a line runs into an arc, or into something smaller
        return turn >= GENTLE or GENTLE <= onward < CLEAR
    if turn < GENTLE:
        return False
    cdef double arm = ARM * trail.pixel
    cdef Place before = place_at(trail, here - arm), after = place_at(trail, here + arm)
    cdef double near = sign * turn_over(trail, i, before, after)
    if near < MIN_CURVATURE * ARM:
        return False
    if sign * turns[v - 1] < GENTLE / 2 and sign * turns[v + 1] < GENTLE / 2:  # no arc goes through it
        return near >= 0.6 * turn
    # An arc turns three times as far over arms three times as long; a corner turns no farther.
    arm *= 3
    cdef double far = sign * turn_over(trail, i, place_at(trail, here - arm), place_at(trail, here + arm))
    if near < 0.55 * far:
        return False
    if near >= CLEAR or near >= 0.7 * far and far >= CLEAR:
        return True
    return near >= GENTLE and slower_than(SLOW * mean_speed(trail), before, after)


cdef inline void add_cut(Cuts* cuts, Py_ssize_t i) noexcept nogil:
    cuts.at[cuts.count] = i
    cuts.count += 1


cdef inline Py_ssize_t last_cut(const Cuts* cuts) noexcept nogil:
    return cuts.at[cuts.count - 1]


cdef void cut_by_curvature(const Trail* trail, double* turns, Cuts* cuts) noexcept nogil:
    cdef const Py_ssize_t* vertices = trail.vertices
    cdef const double* x = trail.x
    cdef const double* y = trail.y
    cdef Py_ssize_t v, a, b, c, last = trail.vertex_count - 1, inflection = -1
    cdef double bend = 0, bend_before = 0, sharpest = INFINITY
    turns[0] = turns[last] = 0
    for v in range(1, last):
        a, b, c = vertices[v - 1], vertices[v], vertices[v + 1]
        turns[v] = turn_between(x[b] - x[a], y[b] - y[a], x[c] - x[b], y[c] - y[b])
    add_cut(cuts, 0)
    for v in range(1, last):
        b = vertices[v]
        if is_corner(trail, turns, v):
            bend = bend_before = 0
            if apart(trail, last_cut(cuts), b):
                add_cut(cuts, b)
                sharpest = fabs(turns[v])
            elif fabs(turns[v]) > sharpest:  # of two corners that are too close, the sharper stays
                cuts.at[cuts.count - 1], sharpest = b, fabs(turns[v])
            continue
        if bend * turns[v] < 0:
            bend_before, bend = bend, 0
            a = vertices[v - 1]
            inflection = last_point_within(trail, 0.5 * (trail.travelled[a] + trail.travelled[b]))
        bend += turns[v]
        if min(fabs(bend), fabs(bend_before)) >= MIN_ARC and apart(trail, last_cut(cuts), inflection):
            add_cut(cuts, inflection)
            bend_before = sharpest = 0
    if cuts.count > 1 and not apart(trail, last_cut(cuts), trail.count - 1):
        cuts.count -= 1
    add_cut(cuts, trail.count - 1)


cdef inline bint apart(const Trail* trail, Py_ssize_t a, Py_ssize_t b) noexcept nogil:
    return trail.travelled[b] - trail.travelled[a] > (MIN_SEGMENT + 1e-6) * trail.pixel


cdef void cut_at_pauses(const Trail* trail, Py_ssize_t a, Py_ssize_t b, Cuts* cuts) noexcept nogil:
    """Cut between two cuts, at the slowest point of each stretch where the pen all but stops."""
    cdef const double* travelled = trail.travelled
    cdef const double* clock = trail.clock
    cdef double limit = PAUSED * mean_speed(trail), speed, lowest, here, reach = 0.5 * ARM * trail.pixel
    cdef Py_ssize_t i = a + 2, start, slowest
    cdef unsigned slow
    while i < b - 1:
        slow = first_lanes(b - 1 - i) & less(
            load(travelled + i + 2) - load(travelled + i - 2),
            splat(limit) * (load(clock + i + 2) - load(clock + i - 2)),
        )
        if not slow:
            i += LANES
            continue
        i += first_bit(slow)
        start, slowest, lowest = i, i, limit
        while i < b - 1:
            speed = (travelled[i + 2] - travelled[i - 2]) / (clock[i + 2] - clock[i - 2])
            if not speed < limit:
                break
            if speed < (1 - 1e-6) * lowest:
                slowest, lowest = i, speed
            i += 1
        i += 1
        if start == a + 2 or i >= b:  # the pen is only slowing for the cut at that end
            continue
        here = travelled[slowest]
        if min(here - travelled[last_cut(cuts)], travelled[b] - here) > 3 * reach:
            # Taken over a distance too, so that dense sampling does not turn a coarse clock into pauses.
            if slower_than(2 * limit, place_at(trail, here - reach), place_at(trail, here + reach)):
                add_cut(cuts, slowest)


cdef inline Py_ssize_t cuts_room(Py_ssize_t n) noexcept nogil:
    return trail_room(n) + 2 * padded(n)


cdef Py_ssize_t cut_stroke(
    const double* xyt, Py_ssize_t n, Py_ssize_t width, double pixel, double* work, Py_ssize_t* out
) noexcept nogil:
    """Write up to n cuts and return how many, or -1 if a point is out of range. Pixel 0 is a guess."""
    cdef Trail trail
    cdef Cuts corners = Cuts(<Py_ssize_t*>(work + trail_room(n)), 0), cuts = Cuts(out, 0)
    cdef Py_ssize_t k
    if n == 0:
        return 0
    if not follow(&trail, xyt, n, width, work):
        return -1
    add_cut(&cuts, 0)
    if trail.count > 2 and trail.travelled[trail.count - 1] > NEGLIGIBLE:
        trail.pixel = pixel if pixel > 0 else own_pixel(&trail)
        add_polygon_vertex(&trail, 0)
        trace_polygon(&trail, 0, trail.count - 1, 0)
        cut_by_curvature(&trail, work + trail_room(n) + padded(n), &corners)
        for k in range(1, corners.count):
            cut_at_pauses(&trail, corners.at[k - 1], corners.at[k], &cuts)
            add_cut(&cuts, corners.at[k])
        cuts.count -= 1
        for k in range(cuts.count):
            out[k] = trail.source[out[k]]
    if n > 1:
        add_cut(&cuts, n - 1)
    return cuts.count
