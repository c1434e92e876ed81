# Pieces as polylines of a fixed length, in a tree of boxes that finds the nearest ones.

from libc.math cimport INFINITY, fabsf, sqrtf
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

cdef enum:
    SAMPLES = 16
    LEAF = 32
    NEVER = 0x7FFFFFFF
    KNOWN = 32
    MOST_FOUND = 24
    MOST_MEASURED = 160  # for one search: ink piled on one spot still takes linear time

cdef struct Box:
    float x0, y0, x1, y1

cdef struct Piece:
    float x[SAMPLES]
    float y[SAMPLES]
    float dx[SAMPLES]
    float dy[SAMPLES]
    float inverse[SAMPLES]
    Box box
    float size, length
    int known[KNOWN]
    float known_gap[KNOWN]

cdef struct Node:
    Box box
    float size

cdef struct Tree:
    Piece* pieces
    Node* nodes
    int* order
    float* columns  # x0, y0, x1, y1 and size of the pieces in that order, each padded by a leaf
    int count

cdef struct Search:
    Piece* piece  # NULL to search from the point that is `box`
    Box box
    float least_size
    int skip, wanted, found, measured
    int index[MOST_FOUND]
    float distance[MOST_FOUND]  # squared


cdef inline void grow(Box* box, Box other) noexcept nogil:
    box.x0, box.y0 = min(box.x0, other.x0), min(box.y0, other.y0)
    box.x1, box.y1 = max(box.x1, other.x1), max(box.y1, other.y1)


cdef inline Box point_box(float x, float y) noexcept nogil:
    cdef Box box
    box.x0, box.y0, box.x1, box.y1 = x, y, x, y
    return box


cdef inline float box_gap(Box a, Box b) noexcept nogil:
    cdef float x = max(a.x0 - b.x1, b.x0 - a.x1), y = max(a.y0 - b.y1, b.y0 - a.y1)
    # Clamped at 0 by arithmetic, since a branch here is as good as random.
    x, y = x + fabsf(x), y + fabsf(y)
    return (x * x + y * y) * <float>0.25


cdef void sample(Piece* p, const double* xy, Py_ssize_t steps) noexcept nogil:
    cdef Py_ssize_t k, i
    cdef double at
    for k in range(SAMPLES):
        at = <double>k * steps / (SAMPLES - 1)
        i = min(<Py_ssize_t>at, steps - 1)
        p.x[k] = xy[2 * i] + (at - i) * (xy[2 * i + 2] - xy[2 * i])
        p.y[k] = xy[2 * i + 1] + (at - i) * (xy[2 * i + 3] - xy[2 * i + 1])
    memset(p.known, 0, sizeof(p.known))
    p.box, p.length = point_box(p.x[0], p.y[0]), 0
    for k in range(SAMPLES):
        i = min(k + 1, SAMPLES - 1)
        p.dx[k], p.dy[k] = p.x[i] - p.x[k], p.y[i] - p.y[k]
        p.inverse[k] = 1 / (p.dx[k] * p.dx[k] + p.dy[k] * p.dy[k] + 1e-12)
        p.length += sqrtf(p.dx[k] * p.dx[k] + p.dy[k] * p.dy[k])
        grow(&p.box, point_box(p.x[k], p.y[k]))
    p.size = sqrtf((p.box.x1 - p.box.x0) ** 2 + (p.box.y1 - p.box.y0) ** 2)


cdef inline float share_along(const Piece* p, Py_ssize_t k, float x, float y) noexcept nogil:
    cdef float t = ((x - p.x[k]) * p.dx[k] + (y - p.y[k]) * p.dy[k]) * p.inverse[k]
    t = t if t > 0 else <float>0
    return t if t < 1 else <float>1


cdef inline int closest(const Piece* p, float x, float y) noexcept nogil:
    """Return the bits of the squared distance, with the nearest segment in the lowest four.

    Positive floats sort like their bits, and compilers vectorise an integer minimum.
    """
    cdef int k, bits, best = NEVER
    cdef float t, ex, ey, squared
    for k in range(SAMPLES):
        t = share_along(p, k, x, y)
        ex, ey = p.x[k] + t * p.dx[k] - x, p.y[k] + t * p.dy[k] - y
        squared = ex * ex + ey * ey
        memcpy(&bits, &squared, 4)
        bits = (bits & ~15) | k
        best = bits if bits < best else best
    return best


cdef inline float squared_of(int bits) noexcept nogil:
    cdef float squared
    bits &= ~15
    memcpy(&squared, &bits, 4)
    return squared


cdef inline float one_way(const Piece* a, const Piece* b) noexcept nogil:
    """Return the least squared distance from the samples of a to the polyline b."""
    cdef float least[SAMPLES]
    cdef int bits[SAMPLES]
    cdef int best = NEVER
    cdef Py_ssize_t k, m
    cdef float t, ex, ey, squared
    for m in range(SAMPLES):
        least[m] = INFINITY
    for k in range(SAMPLES - 1):
        for m in range(SAMPLES):
            t = share_along(b, k, a.x[m], a.y[m])
            ex, ey = b.x[k] + t * b.dx[k] - a.x[m], b.y[k] + t * b.dy[k] - a.y[m]
            squared = ex * ex + ey * ey
            least[m] = squared if squared < least[m] else least[m]
    memcpy(bits, least, sizeof(least))
    for m in range(SAMPLES):
        best = bits[m] if bits[m] < best else best
    memcpy(&squared, &best, 4)
    return squared


cdef inline float middle(Tree* tree, int i, bint by_x) noexcept nogil:
    cdef Box* box = &tree.pieces[tree.order[i]].box
    return box.x0 + box.x1 if by_x else box.y0 + box.y1


cdef void split(Tree* tree, int node, int first, int past) noexcept nogil:
    cdef Node* here = &tree.nodes[node]
    cdef int i, j, low = first, high = past - 1, half = (first + past) // 2
    cdef float pivot
    here.box, here.size = tree.pieces[tree.order[first]].box, 0
    for i in range(first, past):
        grow(&here.box, tree.pieces[tree.order[i]].box)
        here.size = max(here.size, tree.pieces[tree.order[i]].size)
    if past - first <= LEAF:
        return
    cdef bint by_x = here.box.x1 - here.box.x0 > here.box.y1 - here.box.y0
    while low < high:
        pivot, i, j = middle(tree, half, by_x), low, high
        while i <= j:
            while middle(tree, i, by_x) < pivot:
                i += 1
            while middle(tree, j, by_x) > pivot:
                j -= 1
            if i <= j:
                tree.order[i], tree.order[j] = tree.order[j], tree.order[i]
                i, j = i + 1, j - 1
        low, high = i if j < half else low, j if half < i else high
    split(tree, 2 * node, first, half)
    split(tree, 2 * node + 1, half, past)


cdef int plant(Tree* tree, const double* xy, const Py_ssize_t* spans, int count) except -1 nogil:
    cdef int i
    tree.count = count
    cdef int stride = count + LEAF
    cdef Piece* p
    tree.pieces = <Piece*>malloc(
        count * (sizeof(Piece) + sizeof(int)) + (2 * count + 2) * sizeof(Node) + 5 * stride * sizeof(float)
    )
    if tree.pieces == NULL:
        with gil:
            raise MemoryError
    tree.nodes = <Node*>(tree.pieces + count)
    tree.order = <int*>(tree.nodes + 2 * count + 2)
    for i in range(count):
        tree.order[i] = i
        sample(&tree.pieces[i], xy + 2 * spans[2 * i], spans[2 * i + 1] - spans[2 * i])
    split(tree, 1, 0, count)
    tree.columns = <float*>(tree.order + count)
    memset(tree.columns, 0, 5 * stride * sizeof(float))
    for i in range(count):
        p, at = &tree.pieces[tree.order[i]], tree.columns + i
        at[0], at[stride], at[2 * stride], at[3 * stride] = p.box.x0, p.box.y0, p.box.x1, p.box.y1
        at[4 * stride] = p.size
    return 0


cdef inline float between(Tree* tree, int i, int j) noexcept nogil:
    """Return the squared distance between two pieces. Each pair is asked for several times."""
    cdef Piece* a = &tree.pieces[min(i, j)]
    cdef Piece* b = &tree.pieces[max(i, j)]
    cdef int slot = max(i, j) % KNOWN
    if a.known[slot] != max(i, j):
        a.known[slot], a.known_gap[slot] = max(i, j), one_way(a, b) if a.length < b.length else one_way(b, a)
    return a.known_gap[slot]


cdef inline bint beyond(Search* s, float squared) noexcept nogil:
    return s.found == s.wanted and squared >= s.distance[s.found - 1]


cdef inline void keep(Search* s, int piece, float squared) noexcept nogil:
    """Put a piece among those found, nearest first."""
    s.found = min(s.found + 1, s.wanted)
    cdef int k = s.found - 1
    while k > 0 and s.distance[k - 1] > squared:
        s.index[k], s.distance[k] = s.index[k - 1], s.distance[k - 1]
        k -= 1
    s.index[k], s.distance[k] = piece, squared


cdef inline void search_leaf(Tree* tree, Search* s, int first, int past) noexcept nogil:
    """Measure the pieces in the order of their boxes' gaps, which are held as in `closest`."""
    cdef unsigned int gaps[LEAF]
    cdef unsigned int nearest, rise, least = 0
    cdef int bits, piece
    cdef Py_ssize_t k, stride = tree.count + LEAF
    cdef const float* at = tree.columns + first
    cdef float squared
    for k in range(LEAF):
        squared = box_gap(s.box, Box(at[k], at[stride + k], at[2 * stride + k], at[3 * stride + k]))
        memcpy(&bits, &squared, 4)
        gaps[k] = (bits & -LEAF) | <int>k if (<int>k < past - first) & (at[4 * stride + k] >= s.least_size) else NEVER
    while True:
        # The gaps below `least` have been dealt with, and wrap round to huge numbers.
        rise = NEVER - least
        for k in range(LEAF):
            rise = min(rise, gaps[k] - least)
        nearest = least + rise
        least = nearest + 1
        if nearest == NEVER or beyond(s, squared_of(nearest & -LEAF)):
            return
        piece = tree.order[first + (nearest & (LEAF - 1))]
        if piece == s.skip:
            continue
        s.measured += 1
        if s.piece == NULL:
            squared = squared_of(closest(&tree.pieces[piece], s.box.x0, s.box.y0))
        else:
            squared = between(tree, s.skip, piece)
        if not beyond(s, squared):
            keep(s, piece, squared)


cdef void descend(Tree* tree, Search* s, int node, int first, int past, float gap) noexcept nogil:
    cdef int half = (first + past) // 2
    cdef float left, right
    if s.measured > MOST_MEASURED or tree.nodes[node].size < s.least_size or beyond(s, gap):
        return
    if past - first > LEAF:
        left, right = box_gap(s.box, tree.nodes[2 * node].box), box_gap(s.box, tree.nodes[2 * node + 1].box)
        if left <= right:
            descend(tree, s, 2 * node, first, half, left)
            descend(tree, s, 2 * node + 1, half, past, right)
        else:
            descend(tree, s, 2 * node + 1, half, past, right)
            descend(tree, s, 2 * node, first, half, left)
    else:
        search_leaf(tree, s, first, past)


cdef inline void search(
    Tree* tree, Search* s, Piece* piece, Box box, int skip, int wanted, float least_size
) noexcept nogil:
    s.piece, s.box, s.skip, s.wanted, s.least_size = piece, box, skip, wanted, least_size
    s.found = s.measured = 0
    descend(tree, s, 1, 0, tree.count, 0)
