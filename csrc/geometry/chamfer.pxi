# Exact nearest-point distances. Ink is already in a useful order, so a tree of boxes over runs of
# consecutive points costs one pass to build, and a vector of neighbouring points searches it together.

cdef struct Tree:
    double* x
    double* y
    Bounds* boxes  # the children of node i are 2i + 1 and 2i + 2
    Py_ssize_t count

cdef struct Search:
    vec x, y, nearest

cdef enum:
    LEAF = 32


cdef inline Py_ssize_t first_half(Py_ssize_t count) noexcept nogil:
    return (count + 2 * LEAF - 1) // (2 * LEAF) * LEAF


cdef inline Py_ssize_t tree_room(Py_ssize_t n) noexcept nogil:
    return 2 * padded(n) + 16 * (n // LEAF + 1)


cdef double bound_nodes(Tree* tree, Py_ssize_t node, Py_ssize_t first, Py_ssize_t count) noexcept nogil:
    """Box every node under this one. Return the leaves' summed widths and heights."""
    cdef Bounds* box = tree.boxes + node
    cdef Bounds* child
    cdef Py_ssize_t i, half = first_half(count)
    cdef double spread
    cdef vec left = splat(tree.x[first]), right = left, top = splat(tree.y[first]), bottom = top
    if count <= LEAF:
        for i from first <= i < first + count by LANES:
            left = vmin(left, load(tree.x + i))
            right = vmax(right, load(tree.x + i))
            top = vmin(top, load(tree.y + i))
            bottom = vmax(bottom, load(tree.y + i))
        box[0] = Bounds(least(left), least(top), most(right), most(bottom))
        return girth(box)
    spread = bound_nodes(tree, 2 * node + 1, first, half)
    spread += bound_nodes(tree, 2 * node + 2, first + half, count - half)
    child = tree.boxes + 2 * node + 1
    box.left, box.right = min(child[0].left, child[1].left), max(child[0].right, child[1].right)
    box.top, box.bottom = min(child[0].top, child[1].top), max(child[0].bottom, child[1].bottom)
    return spread


cdef inline double girth(const Bounds* box) noexcept nogil:
    return box.right - box.left + box.bottom - box.top


cdef void select_median(double* key, double* other, Py_ssize_t count, Py_ssize_t middle) noexcept nogil:
    """Reorder the points so that no key before `middle` is above any key from there on."""
    cdef Py_ssize_t low = 0, high = count - 1, i, j
    cdef uint64_t dice = count
    cdef double pivot
    while low < high:
        dice = dice * 6364136223846793005ULL + 1442695040888963407ULL
        pivot, i, j = key[low + <Py_ssize_t>(dice >> 33) % (high - low + 1)], low, high
        while i <= j:
            while key[i] < pivot:
                i += 1
            while key[j] > pivot:
                j -= 1
            if i <= j:
                key[i], key[j], other[i], other[j] = key[j], key[i], other[j], other[i]
                i, j = i + 1, j - 1
        if middle <= j:
            high = j
        elif middle >= i:
            low = i
        else:
            return


cdef void sort_into_cells(double* x, double* y, Py_ssize_t count, Bounds box) noexcept nogil:
    """Put the points in the order of a k-d tree's leaves."""
    if count <= LEAF:
        return
    cdef Py_ssize_t half = first_half(count)
    cdef Bounds rest = box
    if box.right - box.left >= box.bottom - box.top:
        select_median(x, y, count, half)
        box.right = rest.left = x[half]
    else:
        select_median(y, x, count, half)
        box.bottom = rest.top = y[half]
    sort_into_cells(x, y, half, box)
    sort_into_cells(x + half, y + half, count - half, rest)


cdef bint plant(Tree* tree, const double* xy, Py_ssize_t n, double* work) noexcept nogil:
    cdef vec x, y
    cdef unsigned in_range = ALL_LANES
    cdef Py_ssize_t i
    tree[0] = Tree(work, work + padded(n), <Bounds*>(work + 2 * padded(n)), n)
    for i from 0 <= i < n by LANES:
        in_range &= load_points(xy + 2 * i, n - i, Point(0, 0), &x, &y)
        store(tree.x + i, x)
        store(tree.y + i, y)
    if in_range != ALL_LANES:
        return False
    repeat_last_point(tree)
    # Points in no order, or ink that goes over itself many times, make leaves that all overlap.
    cdef double spread = bound_nodes(tree, 0, 0, n)
    if n > 16 * LEAF and spread > 4 * sqrt(n / <double>LEAF) * girth(tree.boxes) or n > 1024 * LEAF:
        sort_into_cells(tree.x, tree.y, n, tree.boxes[0])
        repeat_last_point(tree)
        bound_nodes(tree, 0, 0, n)
    return True


cdef inline void repeat_last_point(Tree* tree) noexcept nogil:
    store(tree.x + tree.count, splat(tree.x[tree.count - 1]))
    store(tree.y + tree.count, splat(tree.y[tree.count - 1]))


cdef inline void gap_to_box(const Search* search, const Bounds* box, vec* squared) noexcept nogil:
    cdef vec dx = search.x - vmin(vmax(search.x, splat(box.left)), splat(box.right))
    cdef vec dy = search.y - vmin(vmax(search.y, splat(box.top)), splat(box.bottom))
    squared[0] = dx * dx + dy * dy


cdef void descend(
    const Tree* tree, Search* search, Py_ssize_t node, Py_ssize_t first, Py_ssize_t count
) noexcept nogil:
    cdef vec dx, dy, even, odd, early, late
    cdef Py_ssize_t i, half = first_half(count)
    if count <= LEAF:
        even = odd = search.nearest
        for i in range(first, first + count, 2):
            dx = search.x - splat(tree.x[i])
            dy = search.y - splat(tree.y[i])
            even = vmin(even, dx * dx + dy * dy)
            dx = search.x - splat(tree.x[i + 1])
            dy = search.y - splat(tree.y[i + 1])
            odd = vmin(odd, dx * dx + dy * dy)
        search.nearest = vmin(even, odd)
        return
    gap_to_box(search, tree.boxes + 2 * node + 1, &early)
    gap_to_box(search, tree.boxes + 2 * node + 2, &late)
    cdef bint late_first = less(late, early) & 1
    if late_first and less(late, search.nearest):
        descend(tree, search, 2 * node + 2, first + half, count - half)
    if less(early, search.nearest):
        descend(tree, search, 2 * node + 1, first, half)
    if not late_first and less(late, search.nearest):
        descend(tree, search, 2 * node + 2, first + half, count - half)


cdef double mean_distance(const Tree* source, const Tree* target) noexcept nogil:
    cdef Search search
    cdef vec distances = splat(0)
    cdef Py_ssize_t i
    for i from 0 <= i < source.count by LANES:
        search.x = load(source.x + i)
        search.y = load(source.y + i)
        search.nearest = if_less(LANE_INDEX, splat(source.count - i), splat(INFINITY), splat(0))
        descend(target, &search, 0, 0, target.count)
        distances += vsqrt(search.nearest)
    return total(distances) / source.count


cdef double chamfer_between(
    const double* a, Py_ssize_t n, const double* b, Py_ssize_t m, double* work
) noexcept nogil:
    """Return the distance, or -1 if a point is out of range."""
    cdef Tree first, second
    if not (plant(&first, a, n, work) and plant(&second, b, m, work + tree_room(n))):
        return -1
    return 0.5 * (mean_distance(&first, &second) + mean_distance(&second, &first))
