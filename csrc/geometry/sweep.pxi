# The kN sweep for dense runs of segments (Gennari 2005, section 4.2.1).

cdef struct Window:
    double density, long_side, short_side

cdef struct Outline:
    # A segment as the sweep needs it. Only the corners of its own hull can be on a window's.
    const double* corners
    Py_ssize_t count
    double ink, jump  # its own length, and the hidden ink that leads to it

cdef struct Growth:
    Hull hull, spare
    double* merged
    double* work
    Point origin
    bint thin  # so near a line that the side of an edge on which a point lies cannot be trusted

cdef enum:
    MASK_BITS = 56  # hull edges that fit one bit mask, with a vector to spare
    FEW_POINTS = 12  # a segment with no more is not worth a hull of its own

cdef double MIN_ASPECT = 1 / 20.0  # straight ink has no area to divide by
cdef double THIN = 1e-5
cdef double ROUNDING = 1e-9  # keeps exact ties, such as a drop of just 20%, from going either way


cdef inline bint insert_vertex(Growth* grown, double px, double py) noexcept nogil:
    """Grow the hull to hold a point. Return False, changing nothing, if the hull has to be rebuilt."""
    cdef Hull old = grown.hull
    cdef Py_ssize_t i, n = old.count
    cdef uint64_t seen = 0, edges = (<uint64_t>1 << n) - 1
    cdef vec x = splat(px), y = splat(py), cross
    for i from 0 <= i < n by LANES:
        cross = (load(old.x + i) - x) * (load(old.y + i + 1) - y)
        cross -= (load(old.y + i) - y) * (load(old.x + i + 1) - x)
        seen |= <uint64_t>less(cross, splat(0)) << i
    seen &= edges
    if not seen:
        return True
    cdef uint64_t seen_before = (seen << 1 | seen >> (n - 1)) & edges, start = seen & ~seen_before
    if not start or start & (start - 1):
        return False
    cdef uint64_t kept = edges & ~(seen & seen_before), early = 2 * start - 1
    grown.hull, grown.spare = grown.spare, old
    grown.hull.count = 0
    copy_vertices(&old, kept & early, &grown.hull)
    add_vertex(&grown.hull, px, py)
    copy_vertices(&old, kept & ~early, &grown.hull)
    i = first_bit(kept)
    store(grown.hull.x + grown.hull.count, splat(old.x[i]))
    store(grown.hull.y + grown.hull.count, splat(old.y[i]))
    return True


cdef inline void copy_vertices(const Hull* source, uint64_t chosen, Hull* hull) noexcept nogil:
    cdef Py_ssize_t i, count = hull.count
    cdef unsigned bits
    for i from 0 <= i < source.count by LANES:
        bits = chosen >> i & ALL_LANES
        pack(hull.x + count, load(source.x + i), bits)
        pack(hull.y + count, load(source.y + i), bits)
        count += count_bits(bits)
    hull.count = count


cdef void rebuild_hull(Growth* grown, const double* corners, Py_ssize_t count) noexcept nogil:
    cdef double* xy = grown.merged
    cdef Py_ssize_t i, n = 1 + grown.hull.count
    xy[0] = xy[1] = 0  # the origin comes first, so that the new hull keeps it
    for i in range(1, n):
        xy[2 * i], xy[2 * i + 1] = grown.hull.x[i - 1], grown.hull.y[i - 1]
    for i in range(count):
        xy[2 * (n + i)] = corners[2 * i] - grown.origin.x
        xy[2 * (n + i) + 1] = corners[2 * i + 1] - grown.origin.y
    hull_around(xy, n + count, grown.work, &grown.hull)
    grown.thin = True


cdef inline bint widen_thin_hull(Growth* grown, double px, double py) noexcept nogil:
    """Grow a dot to a line or a line to a clear triangle, as `insert_vertex` grows the rest."""
    cdef Hull* hull = &grown.hull
    cdef double dx = px - hull.x[0], dy = py - hull.y[0]
    cdef double ex = hull.x[1] - hull.x[0], ey = hull.y[1] - hull.y[0]
    if dx == 0 and dy == 0:
        return True
    if hull.count == 1:
        add_vertex(hull, px, py)
        close_hull(hull)
        return True
    if hull.count > 2 or fabs(ex * dy - ey * dx) <= THIN * (ex * ex + ey * ey + dx * dx + dy * dy):
        return False
    grown.thin = False
    return insert_vertex(grown, px, py)


cdef inline void grow(Growth* grown, const Outline* segment) noexcept nogil:
    cdef Py_ssize_t i = 0
    cdef double x, y
    if grown.hull.count + segment.count <= MASK_BITS:
        while i < segment.count:
            x, y = segment.corners[2 * i] - grown.origin.x, segment.corners[2 * i + 1] - grown.origin.y
            if not (widen_thin_hull(grown, x, y) if grown.thin else insert_vertex(grown, x, y)):
                break
            i += 1
    if i < segment.count:
        rebuild_hull(grown, segment.corners + 2 * i, segment.count - i)


cdef bint outline_segments(
    const double* xy, const Py_ssize_t* offsets, Py_ssize_t segments, Growth* scratch, double* corners,
    Outline* outlines
) noexcept nogil:
    cdef Py_ssize_t s, i, n, skipped
    cdef const double* p
    cdef double ink, jump
    cdef Point before
    for s in range(segments):
        p, n = xy + 2 * offsets[s], offsets[s + 1] - offsets[s]
        before = point_at(xy, offsets[s] - (s > 0))
        ink, jump = 0, length(p[0] - before.x, p[1] - before.y)
        for i in range(n):
            if not length(p[2 * i], p[2 * i + 1]) < MAX_MAGNITUDE:
                return False
            if i:
                ink += length(p[2 * i] - p[2 * i - 2], p[2 * i + 1] - p[2 * i - 1])
        if n <= FEW_POINTS:
            skipped = jump == 0  # its first point ends the segment before, or is the window's origin
            outlines[s] = Outline(p + 2 * skipped, n - skipped, ink, jump)
            continue
        hull_around(p, n, scratch.work, &scratch.hull)
        n = scratch.hull.count
        for i in range(n):
            corners[2 * i], corners[2 * i + 1] = scratch.hull.x[i] + p[0], scratch.hull.y[i] + p[1]
        outlines[s] = Outline(corners, n, ink, jump)
        corners += 2 * n
    return True


cdef Py_ssize_t most_points(const Py_ssize_t* offsets, Py_ssize_t segments, Py_ssize_t reach) noexcept nogil:
    """The most points that `reach` segments in a row hold, and two for the origin."""
    cdef Py_ssize_t s, n = 0
    for s in range(segments):
        n = max(n, offsets[min(s + reach, segments)] - offsets[s])
    return n + 2


cdef Py_ssize_t sweep_room(const Py_ssize_t* offsets, Py_ssize_t segments, Py_ssize_t reach) noexcept nogil:
    cdef Py_ssize_t n = most_points(offsets, segments, reach)
    return 6 * padded(n + 1) + hull_room(n) + 2 * offsets[segments] + segments * sizeof(Outline) // 8 + 1


cdef bint measure_windows(
    const double* xy, const Py_ssize_t* offsets, Py_ssize_t segments, Py_ssize_t reach, double* work,
    Window* table
) noexcept nogil:
    """Fill `table[first * reach + count - 1]` for each window of 2 to `reach` segments."""
    cdef Py_ssize_t first, last, n = most_points(offsets, segments, reach), column = padded(n + 1)
    cdef Growth grown
    grown.hull = Hull(work, work + column, 0)
    grown.spare = Hull(work + 2 * column, work + 3 * column, 0)
    grown.merged = work + 4 * column
    grown.work = work + 6 * column
    cdef double* corners = grown.work + hull_room(n)
    cdef Outline* outlines = <Outline*>(corners + 2 * offsets[segments])
    if not outline_segments(xy, offsets, segments, &grown, corners, outlines):
        return False
    cdef BoxFit box
    cdef double ink, area
    for first in range(segments):
        grown.origin = point_at(xy, offsets[first])
        grown.thin, grown.hull.count = True, 0
        add_vertex(&grown.hull, 0, 0)
        close_hull(&grown.hull)
        ink = -outlines[first].jump
        for last in range(first, min(first + reach, segments)):
            ink += outlines[last].jump
            ink += outlines[last].ink
            grow(&grown, outlines + last)
            if last == first and grown.hull.count <= 2:
                continue
            box_around_hull(&grown.hull, &box)
            grown.thin = box.short_side <= THIN * box.long_side
            area = box.long_side * max(box.short_side, MIN_ASPECT * box.long_side)
            table[first * reach + last - first] = Window(
                ink * ink / area if area > 0 else 0, box.long_side, box.short_side
            )
    return True


cdef inline Py_ssize_t cell(
    Py_ssize_t edge, Py_ssize_t count, bint onward, Py_ssize_t reach
) noexcept nogil:
    """Where the table holds the `count` segments that start at `edge`, or that end there."""
    return (edge if onward else edge - count) * reach + count - 1


cdef void choose_windows(
    const Window* table, Py_ssize_t segments, Py_ssize_t reach, double drop, bint onward, uint8_t* chosen
) noexcept nogil:
    """Run the forward and backward steps, with time running `onward` or reversed.

    An edge is a place between two segments. The ends of the sketch count as drops in both steps.
    """
    cdef Py_ssize_t edge, count, best, behind, here, next_one
    cdef double fall, steepest
    cdef bint marked
    for edge in range(segments + 1):
        behind = edge if onward else segments - edge
        marked = behind == segments
        if not marked:
            for count in range(2, min(reach - 1, behind) + 1):
                here = cell(edge, count, not onward, reach)
                next_one = here + 1 if onward else here - reach + 1
                marked |= table[next_one].density <= (1 - drop + ROUNDING) * table[here].density
        if not marked:
            continue
        steepest, best = 1.0, -1
        for count in range(2, min(reach - 1, behind) + 1):
            here = cell(edge, count, not onward, reach)
            if count == behind:
                chosen[here] = True
                break
            fall = table[cell(edge, count + 1, not onward, reach)].density / table[here].density
            if fall < steepest - ROUNDING:
                steepest, best = fall, here
        if best >= 0:
            chosen[best] = True
