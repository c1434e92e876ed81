"""The graph that the network reads: what each piece looks like, and how it lies to its neighbours."""

import numpy as np

include "simd/piece_tree.pxi"

cdef enum:
    NODE_WIDTH = 96
    EDGE_WIDTH = 42

NODE_FEATURES, EDGE_FEATURES = NODE_WIDTH, EDGE_WIDTH

cdef struct Frame:
    float x, y, c, s
    Box box  # of the samples, in this frame


cdef inline float* put(float* out, float a, float b) noexcept nogil:
    out[0], out[1] = a, b
    return out + 2


cdef inline float* put_turned(float* out, const Frame* f, float x, float y, float scale) noexcept nogil:
    return put(out, scale * (x * f.c + y * f.s), scale * (y * f.c - x * f.s))


cdef inline float* put_direction(float* out, const Frame* f, float x, float y) noexcept nogil:
    return put_turned(out, f, x, y, <float>1 / sqrtf(x * x + y * y + <float>1e-8))


cdef inline float* put_offset(float* out, const Frame* f, float x, float y) noexcept nogil:
    """Write a vector so that short ones stay distinct and long ones stay bounded."""
    return put_turned(out, f, x, y, <float>2 / (sqrtf(x * x + y * y) + <float>0.5))


cdef inline float nearness(float distance) noexcept nogil:
    return <float>0.3 / (distance + <float>0.15)


cdef inline float contrast(float a, float b) noexcept nogil:
    return <float>2 * (a - b) / (a + b + <float>0.02)


cdef inline float squash(float value) noexcept nogil:
    return <float>2 * value / (fabsf(value) + <float>0.4)


cdef inline Box box_in(const Frame* f, const Piece* p) noexcept nogil:
    cdef float at[2]
    cdef Box box
    cdef int k
    for k in range(0, SAMPLES, 3):
        put_turned(at, f, p.x[k] - f.x, p.y[k] - f.y, 1)
        if k == 0:
            box = point_box(at[0], at[1])
        grow(&box, point_box(at[0], at[1]))
    return box


cdef void frame_of(Frame* f, const Piece* p, bint upright) noexcept nogil:
    cdef int k
    cdef float norm
    f.x = f.y = 0
    for k in range(SAMPLES):
        f.x += p.x[k] / SAMPLES
        f.y += p.y[k] / SAMPLES
    # Along the chord, leaning toward the middle so that a closed piece has a direction too.
    f.c = p.x[SAMPLES - 1] - p.x[0] + 0.5 * (f.x - p.x[0])
    f.s = p.y[SAMPLES - 1] - p.y[0] + 0.5 * (f.y - p.y[0])
    norm = sqrtf(f.c * f.c + f.s * f.s)
    if upright or norm < 1e-5:
        f.c, f.s, norm = 1, 0, 1
    f.c, f.s = f.c / norm, f.s / norm
    f.box = box_in(f, p)


cdef void describe_piece(
    float* out, const Piece* p, const Frame* f, const double* xy, int steps, bint starts, bint ends
) noexcept nogil:
    cdef int k, zoom, reach, end, inward
    cdef float width = f.box.x1 - f.box.x0, height = f.box.y1 - f.box.y0
    cdef float floor = 0.15 * p.size + 0.02, signed = 0, total = 0, cross
    cdef float chord = sqrtf((p.x[SAMPLES - 1] - p.x[0]) ** 2 + (p.y[SAMPLES - 1] - p.y[0]) ** 2)
    for k in range(SAMPLES):
        put_turned(out, f, p.x[k] - f.x, p.y[k] - f.y, 2)
        out = put(out, out[0] / max(width, floor), out[1] / max(height, floor))
    for k in range(SAMPLES - 1):
        put_direction(out + 2 * k, f, p.dx[k], p.dy[k])
    for k in range(SAMPLES - 2):
        cross = out[2 * k] * out[2 * k + 3] - out[2 * k + 1] * out[2 * k + 2]
        signed, total = signed + cross, total + fabsf(cross)
    out += 2 * (SAMPLES - 1)
    # The ends close up, where arrowheads and hooks are, and the way that the stroke goes on.
    for k in range(2):
        end, inward = 2 * steps * k, 2 - 4 * k
        for zoom in range(4):
            reach = end + inward * min((7 << zoom) // 2, steps)
            out = put_offset(out, f, xy[reach] - xy[end], xy[reach + 1] - xy[end + 1])
        if ends if k else starts:
            out = put(out, 0, 0)
        else:
            out = put_direction(out, f, xy[end - inward] - xy[end], xy[end - inward + 1] - xy[end + 1])
    out = put(out, starts, ends)
    out = put(out, 0.3 * signed, 0.3 * total)
    out = put(out, f.c, f.s)
    out = put(out, f.c * f.c - f.s * f.s, contrast(width, height))
    out = put(out, contrast(p.size, 0.3), contrast(p.size, 2))
    out = put(out, contrast(steps / 32.0, p.size), contrast(chord, p.size))
    out = put(out, contrast(width, 1), contrast(height, 1))


cdef inline float overlap(float a0, float a1, float b0, float b1) noexcept nogil:
    """Return the share of the interval b that lies in a."""
    return max(min(a1, b1) - max(a0, b0) + <float>0.02, <float>0) / (b1 - b0 + <float>0.02)


cdef struct Contact:
    float x, y, gap  # from the nearest point of a to that of b
    int on_a, on_b
    float ends[2][2]  # squared distances from each end of a to b, and from each end of b to a


cdef inline void find_contact(Contact* c, const Piece* a, const Piece* b) noexcept nogil:
    cdef int k, m, last = SAMPLES - 1, best = NEVER, bits, on_short = 0
    cdef bint a_is_short = a.length < b.length
    cdef const Piece* short_one = a if a_is_short else b
    cdef const Piece* long_one = b if a_is_short else a
    cdef float t, x, y
    for k in range(0, SAMPLES, 3):
        bits = closest(long_one, short_one.x[k], short_one.y[k])
        on_short, best = k if bits < best else on_short, min(bits, best)
        if k == 0 or k == last:
            c.ends[not a_is_short][k // last] = squared_of(bits)
    for k in range(2):
        c.ends[a_is_short][k] = squared_of(closest(short_one, long_one.x[k * last], long_one.y[k * last]))
    m, x, y = best & 15, short_one.x[on_short], short_one.y[on_short]
    t = share_along(long_one, m, x, y)
    x, y = long_one.x[m] + t * long_one.dx[m] - x, long_one.y[m] + t * long_one.dy[m] - y
    c.x, c.y, c.gap = x if a_is_short else -x, y if a_is_short else -y, sqrtf(squared_of(best))
    c.on_a, c.on_b = on_short if a_is_short else m, m if a_is_short else on_short


cdef inline void describe_edge(
    float* out, const Piece* a, const Piece* b, const Frame* f, const Frame* g, const Contact* contact,
    int pieces_on, int strokes_on,
) noexcept nogil:
    cdef int k, end, last = SAMPLES - 1
    cdef Box box = box_in(f, b)
    cdef float gap = contact.gap, c = f.c * g.c + f.s * g.s, s = f.c * g.s - f.s * g.c
    out = put_offset(out, f, contact.x, contact.y)
    out = put(out, nearness(gap), contrast(gap, <float>0.3 * (a.size if a.length < b.length else b.size)))
    out = put(out, contact.on_a * <float>(2.0 / last) - 1, contact.on_b * <float>(2.0 / last) - 1)
    for end in range(2):
        k = end * last
        out = put_offset(out, f, b.x[0] - a.x[k], b.y[0] - a.y[k])
        out = put_offset(out, f, b.x[last] - a.x[k], b.y[last] - a.y[k])
        out = put(out, nearness(sqrtf(contact.ends[0][end])), nearness(sqrtf(contact.ends[1][end])))
    out = put_offset(out, f, g.x - f.x, g.y - f.y)
    out = put_turned(out, f, g.x - f.x, g.y - f.y, <float>2 / (a.size + b.size + gap + <float>0.02))
    out = put(out, c, s)
    out = put(out, c * c - s * s, 2 * c * s)
    out = put(out, squash(box.x0 - f.box.x0), squash(box.x1 - f.box.x1))
    out = put(out, squash(box.y0 - f.box.y0), squash(box.y1 - f.box.y1))
    out = put(out, overlap(f.box.x0, f.box.x1, box.x0, box.x1), overlap(f.box.y0, f.box.y1, box.y0, box.y1))
    out = put(out, overlap(box.x0, box.x1, f.box.x0, f.box.x1), overlap(box.y0, box.y1, f.box.y0, f.box.y1))
    out = put(out, 2 * contrast(a.size, b.size), strokes_on == 0)
    out = put(out, pieces_on == 1, pieces_on == -1)
    out = put(out, squash(<float>0.2 * strokes_on), strokes_on == 1 or strokes_on == -1)
    put(out, pieces_on == 0, contrast(gap, 1))


cdef inline int enlist(Py_ssize_t* row, int count, int room, int piece) noexcept nogil:
    cdef int k
    for k in range(count):
        if row[k] == piece:
            return count
    if count < room:
        row[count] = piece
    return min(count + 1, room)


cdef void choose_neighbours(Tree* tree, int i, Py_ssize_t* row, int room) noexcept nogil:
    """The pieces drawn just before and after, those nearest each end, larger ones, then the nearest."""
    cdef Search s
    cdef Piece* p = &tree.pieces[i]
    cdef int k, query, end, count = 0
    for k in range(max(i - 1, 0), min(i + 2, tree.count)):
        if k != i:
            count = enlist(row, count, room, k)
    for query in range(4):
        if query < 2:
            end = query * (SAMPLES - 1)
            search(tree, &s, NULL, point_box(p.x[end], p.y[end]), i, room // 4, 0.2 * min(p.size, <float>2))
        elif query == 2:
            search(tree, &s, p, p.box, i, 2, min(2 * p.size, <float>2))
        else:
            search(tree, &s, p, p.box, i, room, 0)
        for k in range(s.found):
            count = enlist(row, count, room, s.index[k])
    for k in range(count, room):
        row[k] = i


def describe(
    const double[:, ::1] xy, const Py_ssize_t[:, ::1] spans, const Py_ssize_t[::1] stroke, int degree, bint upright
):
    cdef int n = spans.shape[0], i, j, k
    cdef Tree tree
    cdef Contact contacts[MOST_FOUND]
    if degree > MOST_FOUND:
        raise ValueError("too many neighbours")
    arrays = (
        np.empty((n, NODE_WIDTH), np.float32),
        np.empty((n * degree, EDGE_WIDTH), np.float32),
        np.empty((n, degree), np.intp),
        np.empty((n, sizeof(Frame) // 4), np.float32),
    )
    cdef float[:, ::1] nodes = arrays[0], edges = arrays[1], frame_rows = arrays[3]
    cdef Py_ssize_t[:, ::1] neighbours = arrays[2]
    cdef Frame* frames = <Frame*>&frame_rows[0, 0]
    with nogil:
        plant(&tree, &xy[0, 0], &spans[0, 0], n)
        for i in range(n):
            frame_of(frames + i, tree.pieces + i, upright)
        for i in range(n):
            describe_piece(
                &nodes[i, 0], tree.pieces + i, frames + i, &xy[spans[i, 0], 0], spans[i, 1] - spans[i, 0],
                i == 0 or stroke[i - 1] != stroke[i], i == n - 1 or stroke[i + 1] != stroke[i],
            )
            choose_neighbours(&tree, i, &neighbours[i, 0], degree)
            # In a loop of their own, these long chains of steps overlap.
            for k in range(degree):
                find_contact(contacts + k, tree.pieces + i, tree.pieces + neighbours[i, k])
            for k in range(degree):
                j = neighbours[i, k]
                describe_edge(
                    &edges[i * degree + k, 0], tree.pieces + i, tree.pieces + j, frames + i, frames + j,
                    contacts + k, j - i, stroke[j] - stroke[i],
                )
        free(tree.pieces)
    return arrays


def nearest(const double[:, ::1] xy, const Py_ssize_t[:, ::1] spans, const double[:, ::1] places, int wanted):
    cdef Py_ssize_t i, k, m, count = places.shape[0]
    cdef Tree tree
    cdef Search s
    cdef Piece* p
    cdef float t
    wanted = min(wanted, spans.shape[0], MOST_FOUND)
    arrays = np.empty((count, wanted), np.intp), np.empty((count, wanted, 2))
    cdef Py_ssize_t[:, ::1] index = arrays[0]
    cdef double[:, :, ::1] foot = arrays[1]
    if wanted:
        with nogil:
            plant(&tree, &xy[0, 0], &spans[0, 0], spans.shape[0])
            for i in range(count):
                search(&tree, &s, NULL, point_box(places[i, 0], places[i, 1]), -1, wanted, 0)
                for k in range(wanted):
                    index[i, k], p = s.index[k], tree.pieces + s.index[k]
                    m = closest(p, s.box.x0, s.box.y0) & 15
                    t = share_along(p, m, s.box.x0, s.box.y0)
                    foot[i, k, 0], foot[i, k, 1] = p.x[m] + t * p.dx[m], p.y[m] + t * p.dy[m]
            free(tree.pieces)
    return arrays
