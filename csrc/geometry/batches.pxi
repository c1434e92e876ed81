# The quick kernels over ragged arrays, with the GIL let go once. `kernels/batches.py` shares out the work.

cdef Py_ssize_t longest(const Py_ssize_t* offsets, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i, n = 0
    for i in range(count):
        n = max(n, offsets[i + 1] - offsets[i])
    return n


def fit_rows(str kind, points, offsets):
    """Return a row for each item, holding the fields of its "line", "arc" or "box" in order."""
    cdef cnp.ndarray array = as_points(points, "points", 2, 0)
    cdef cnp.ndarray edges = as_offsets(offsets, rows_of(array), 1)
    cdef bint lines = kind == "line", arcs = kind == "arc", in_range = True
    cdef Py_ssize_t i, n, count = rows_of(edges) - 1, width = 5 if lines else 4 if arcs else 6
    cdef cnp.ndarray table = new_array(cnp.NPY_DOUBLE, count, width)
    cdef const Py_ssize_t* at = indices_of(edges)
    cdef const double* xy
    cdef double* row
    cdef Call call
    cdef double* work = begin(&call, 0 if lines or arcs else box_room(longest(at, count)), at[count] - at[0])
    for i in range(count):
        xy, n, row = doubles_of(array) + 2 * at[i], at[i + 1] - at[i], doubles_of(table) + i * width
        if lines:
            in_range &= line_through(xy, n, <LineFit*>row)
        elif arcs:
            in_range &= arc_through(xy, n, <ArcFit*>row)
        elif box_around(xy, n, work, <BoxFit*>row):
            row[4], row[5] = angle_of(<BoxFit*>row), row[2] * row[3]
        else:
            in_range = False
    end(&call)
    if not in_range:
        checks.refuse_range(points=array)
    return table


def chamfer_rows(a_points, a_offsets, b_points, b_offsets):
    cdef cnp.ndarray a = as_points(a_points, "a_points", 2, 0), b = as_points(b_points, "b_points", 2, 0)
    cdef cnp.ndarray a_edges = as_offsets(a_offsets, rows_of(a), 1)
    cdef cnp.ndarray b_edges = as_offsets(b_offsets, rows_of(b), 1)
    checks.check_pairs(a_edges, b_edges)
    cdef const Py_ssize_t* p = indices_of(a_edges)
    cdef const Py_ssize_t* q = indices_of(b_edges)
    cdef Py_ssize_t i, count = rows_of(a_edges) - 1, n = longest(p, count), m = longest(q, count)
    checks.check_count("chamfer", "points", max(n, m), MAX_CHAMFER_POINTS)
    cdef cnp.ndarray distances = new_array(cnp.NPY_DOUBLE, count)
    cdef bint in_range = True
    cdef Call call
    cdef double* work = begin(&call, tree_room(n) + tree_room(m), LONG_CALL + 1)
    for i in range(count):
        doubles_of(distances)[i] = chamfer_between(
            doubles_of(a) + 2 * p[i], p[i + 1] - p[i], doubles_of(b) + 2 * q[i], q[i + 1] - q[i], work
        )
        in_range &= doubles_of(distances)[i] >= 0
    end(&call)
    if not in_range:
        checks.refuse_range(a_points=a, b_points=b)
    return distances


def cut_rows(points, offsets, pixel):
    """Return all the strokes' cuts, and how many each has."""
    cdef cnp.ndarray array = as_points(points, "points", 3, 0)
    cdef cnp.ndarray edges = as_offsets(offsets, rows_of(array), 0)
    cdef double detail = as_pixel(pixel)
    cdef const double* xyt
    cdef const Py_ssize_t* at = indices_of(edges)
    cdef Py_ssize_t i, added = 0, found = 0, count = rows_of(edges) - 1, width = cnp.PyArray_DIM(array, 1)
    cdef cnp.ndarray cuts = new_array(cnp.NPY_INTP, at[count] - at[0])
    cdef cnp.ndarray counts = new_array(cnp.NPY_INTP, count)
    cdef Call call
    cdef double* work = begin(&call, cuts_room(longest(at, count)), 8 * (at[count] - at[0]))
    for i in range(count):
        xyt = doubles_of(array) + width * at[i]
        added = cut_stroke(xyt, at[i + 1] - at[i], width, detail, work, indices_of(cuts) + found)
        if added < 0:
            break
        indices_of(counts)[i] = added
        found += added
    end(&call)
    if added < 0:
        checks.refuse_range(points=array)
    return cuts[:found], counts


def checked_points(points, str name):
    return as_points(points, name, 3, 0)


def checked_offsets(offsets, Py_ssize_t points, Py_ssize_t fewest):
    return as_offsets(offsets, points, fewest)
