"""Split a page into regions from the boxes of its strokes, with ratios alone.

Clumps: two boxes become one while their gap is small beside the smaller of them. Growing never undoes a
merge, so the outcome does not depend on the order of the boxes.
Regions: each clump then leans on the nearest larger one in reach. It picks one, so it bridges no two
drawings. What is still a fragment after that leans once more.
"""

cimport numpy as cnp
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc

cnp.import_array()

cdef enum:
    BLOCK = 32  # Clumps under one hull, which a search can pass over at once.

cdef double JOIN = 0.15  # Gap over the smaller size (clumps), or over the larger (regions).
cdef double FRAGMENT_STROKES = 8  # Fewer are seldom a drawing, so they reach further:
cdef double FRAGMENT_OWN = 2.0  # by this share of their own size,
cdef double FRAGMENT_HOST = 0.4  # or of the larger clump's.

cdef struct Box:
    double x0, y0, x1, y1

cdef struct Clump:
    Box box
    double strokes
    Py_ssize_t parent

cdef struct Hull:
    Box box
    double largest


cdef inline double size(const Box* b) noexcept nogil:
    return max(b.x1 - b.x0, b.y1 - b.y0)


cdef inline double gap(const Box* a, const Box* b) noexcept nogil:
    return max(max(a.x0 - b.x1, b.x0 - a.x1), max(a.y0 - b.y1, b.y0 - a.y1))


cdef inline void cover(Box* a, const Box* b) noexcept nogil:
    a.x0, a.y0, a.x1, a.y1 = min(a.x0, b.x0), min(a.y0, b.y0), max(a.x1, b.x1), max(a.y1, b.y1)


cdef inline bint holds(const Box* a, const Box* b) noexcept nogil:
    return a.x0 <= b.x0 and a.y0 <= b.y0 and a.x1 >= b.x1 and a.y1 >= b.y1


cdef inline bint before(const Box* a, const Box* b) noexcept nogil:
    """Break ties by position, so that order plays no part."""
    if a.x0 != b.x0 or a.y0 != b.y0:
        return a.x0 < b.x0 or (a.x0 == b.x0 and a.y0 < b.y0)
    return a.x1 < b.x1 or (a.x1 == b.x1 and a.y1 < b.y1)


cdef inline Py_ssize_t root(Clump* clumps, Py_ssize_t i) noexcept nogil:
    while clumps[i].parent != i:
        clumps[i].parent = clumps[clumps[i].parent].parent
        i = clumps[i].parent
    return i


cdef inline void enter(Hull* hulls, Py_ssize_t slot, const Box* box, bint is_last) noexcept nogil:
    cdef Hull* hull = hulls + slot // BLOCK
    if is_last and slot % BLOCK == 0:
        hull.box, hull.largest = box[0], 0
    cover(&hull.box, box)
    hull.largest = max(hull.largest, size(box))


cdef Py_ssize_t settle(
    Clump* clumps, Py_ssize_t new, Py_ssize_t* slots, Hull* hulls, Py_ssize_t count
) noexcept nogil:
    """Let clump `new` take in all that it reaches, put it in the last slot, and return the slots in use."""
    cdef Clump* own = clumps + new
    cdef Clump* other
    cdef Py_ssize_t slot
    cdef bint grew = True
    while grew:
        grew, slot = False, count - 1
        while slot >= 0:
            if slot % BLOCK == BLOCK - 1 and gap(&own.box, &hulls[slot // BLOCK].box) > JOIN * size(&own.box):
                slot -= BLOCK
                continue
            other = clumps + slots[slot]
            if gap(&own.box, &other.box) <= JOIN * min(size(&own.box), size(&other.box)):
                cover(&own.box, &other.box)
                own.strokes += other.strokes
                other.parent, grew, count = new, True, count - 1
                slots[slot] = slots[count]
                if slot < count:
                    enter(hulls, slot, &clumps[slots[slot]].box, False)
            slot -= 1
    slots[count] = new
    enter(hulls, count, &own.box, True)
    return count + 1


cdef inline double reach(const Clump* own, double host_size) noexcept nogil:
    if own.strokes < FRAGMENT_STROKES:
        return max(FRAGMENT_OWN * size(&own.box), FRAGMENT_HOST * host_size)
    return JOIN * host_size


cdef Py_ssize_t host(
    const Clump* clumps, Py_ssize_t i, const Py_ssize_t* slots, const Hull* hulls, Py_ssize_t count
) noexcept nogil:
    cdef const Clump* own = clumps + i
    cdef const Box* other
    cdef Py_ssize_t block, slot, best = i
    cdef double distance, nearest = INFINITY, own_size = size(&own.box)
    for block in range((count + BLOCK - 1) // BLOCK):
        if gap(&own.box, &hulls[block].box) > min(nearest, reach(own, hulls[block].largest)):
            continue
        for slot in range(block * BLOCK, min(count, (block + 1) * BLOCK)):
            other = &clumps[slots[slot]].box
            distance = gap(&own.box, other)
            if distance > min(nearest, reach(own, size(other))):
                continue
            if size(other) > own_size or (size(other) == own_size and before(other, &own.box)):
                if distance < nearest or before(other, &clumps[best].box):
                    best, nearest = slots[slot], distance
    return best


cdef Py_ssize_t lean(
    Clump* clumps, Py_ssize_t* slots, Hull* hulls, Py_ssize_t count, double most_strokes
) noexcept nogil:
    """Merge each clump of fewer than `most_strokes` into its host, and return the slots in use."""
    cdef Py_ssize_t slot, top, kept = 0
    for slot in range(count):
        if clumps[slots[slot]].strokes < most_strokes:
            clumps[slots[slot]].parent = host(clumps, slots[slot], slots, hulls, count)
    for slot in range(count):
        top = root(clumps, slots[slot])
        if top == slots[slot]:
            slots[kept], kept = top, kept + 1
        else:
            cover(&clumps[top].box, &clumps[slots[slot]].box)
            clumps[top].strokes += clumps[slots[slot]].strokes
    for slot in range(kept):
        enter(hulls, slot, &clumps[slots[slot]].box, True)
    return kept


def split(const double[:, ::1] rows, const uint64_t[::1] stamps):
    cdef cnp.npy_intp n = rows.shape[0]
    cdef Py_ssize_t i, count = 0
    if rows.shape[1] != 5 or stamps.shape[0] != n:
        raise ValueError("rows must have shape (n, 5) and stamps (n,)")
    cdef cnp.ndarray keys = cnp.PyArray_ZEROS(1, &n, cnp.NPY_UINT64, 0)
    cdef uint64_t* key = <uint64_t*> cnp.PyArray_DATA(keys)
    cdef uint64_t mixed
    cdef Clump* clumps = <Clump*> malloc((n + 1) * (sizeof(Clump) + sizeof(Hull) + sizeof(Py_ssize_t)))
    if not clumps:
        raise MemoryError
    cdef Hull* hulls = <Hull*> (clumps + n + 1)
    cdef Py_ssize_t* slots = <Py_ssize_t*> (hulls + n + 1)
    with nogil:
        for i in range(n):
            clumps[i] = Clump(Box(rows[i, 0], rows[i, 1], rows[i, 2], rows[i, 3]), rows[i, 4], i)
            if count and holds(&clumps[slots[count - 1]].box, &clumps[i].box):
                clumps[i].parent = slots[count - 1]
                clumps[slots[count - 1]].strokes += clumps[i].strokes
            else:
                count = settle(clumps, i, slots, hulls, count)
        count = lean(clumps, slots, hulls, lean(clumps, slots, hulls, count, INFINITY), FRAGMENT_STROKES)
        for i in range(n):
            # SplitMix64, so that sums over different sets of stamps differ.
            mixed = (stamps[i] + 1) * 0x9E3779B97F4A7C15ULL
            mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9ULL
            mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBULL
            key[root(clumps, i)] += mixed ^ (mixed >> 31)
    try:
        distinct = [key[slots[i]] for i in range(count)]
        for i in range(n):
            key[i] = key[root(clumps, i)]
        return keys, distinct
    finally:
        free(clumps)


def stroke_rows(list strokes):
    cdef cnp.npy_intp shape[2]
    shape[0], shape[1] = len(strokes), 5
    cdef cnp.ndarray rows = cnp.PyArray_EMPTY(2, shape, cnp.NPY_DOUBLE, 0), stroke
    cdef double* row = <double*> cnp.PyArray_DATA(rows)
    cdef const double* point
    cdef Box box
    for item in strokes:
        stroke = cnp.PyArray_FROMANY(item, cnp.NPY_DOUBLE, 2, 2, cnp.NPY_ARRAY_IN_ARRAY)
        if cnp.PyArray_DIM(stroke, 1) < 2:
            raise ValueError("a stroke needs x and y")
        point, box = <double*> cnp.PyArray_DATA(stroke), Box(INFINITY, INFINITY, -INFINITY, -INFINITY)
        for _ in range(cnp.PyArray_DIM(stroke, 0)):
            box = Box(min(box.x0, point[0]), min(box.y0, point[1]), max(box.x1, point[0]), max(box.y1, point[1]))
            point += cnp.PyArray_DIM(stroke, 1)
        row[0], row[1], row[2], row[3], row[4] = box.x0, box.y0, box.x1, box.y1, 1
        row += 5
    return rows
