# The assignment of least cost, by shortest augmenting paths, in which any row may be left out at a price.

cdef struct Assignment:
    const double* costs
    Py_ssize_t rows, columns, stride
    double skip_cost
    double* row_price
    double* column_price
    double* open_price  # as column_price, but minus infinity once the search has settled the column
    double* distance
    double* came_from  # a row, held as a double so that it is chosen in the same vector as the distance
    double* settled_at
    Py_ssize_t* settled
    Py_ssize_t* row_of  # -1 for a free column
    Py_ssize_t* column_of  # -1 for a row that is left out


cdef inline Py_ssize_t assignment_room(Py_ssize_t rows, Py_ssize_t columns) noexcept nogil:
    return 7 * padded(columns) + 2 * padded(rows)


cdef const Py_ssize_t* assign(
    const double* costs, Py_ssize_t rows, Py_ssize_t columns, double skip_cost, double* work
) noexcept nogil:
    """Return each row's column, or -1. A row of `costs` is `padded(columns)` long."""
    cdef Py_ssize_t i, stride = padded(columns)
    cdef Assignment job = Assignment(
        costs, rows, columns, stride, skip_cost, work + 7 * stride, work, work + stride, work + 2 * stride,
        work + 3 * stride, work + 4 * stride, <Py_ssize_t*>(work + 5 * stride),
        <Py_ssize_t*>(work + 6 * stride), <Py_ssize_t*>(work + 7 * stride + padded(rows)),
    )
    for i in range(stride):
        job.column_price[i] = 0 if i < columns else -INFINITY
        job.came_from[i], job.row_of[i] = 0, -1
    for i in range(rows):
        job.row_price[i], job.column_of[i] = 0, -1
        add_row(&job, i)
    return job.column_of


cdef inline Py_ssize_t relax(Assignment* job, Py_ssize_t row, double reached) noexcept nogil:
    """Shorten the paths that gain by going through `row`. Return the nearest open column."""
    cdef vec through, known, nearest = splat(INFINITY), where = splat(0), columns = LANE_INDEX
    cdef vec base = splat(reached - job.row_price[row])
    cdef Py_ssize_t j
    for j from 0 <= j < job.columns by LANES:
        through = base + load(job.costs + row * job.stride + j) - load(job.open_price + j)
        known = load(job.distance + j)
        store(job.came_from + j, if_less(through, known, splat(row), load(job.came_from + j)))
        known = vmin(through, known)
        store(job.distance + j, known)
        where = if_less(known, nearest, columns, where)
        nearest = vmin(known, nearest)
        columns += splat(LANES)
    return <Py_ssize_t>lane(where, lane_of_least(nearest))


cdef void add_row(Assignment* job, Py_ssize_t new_row) noexcept nogil:
    cdef Py_ssize_t j, column, row = new_row, skipper = new_row, count = 0
    cdef double reached = 0, skipping = INFINITY
    for j from 0 <= j < job.columns by LANES:
        store(job.open_price + j, load(job.column_price + j))
        store(job.distance + j, splat(INFINITY))
    while row >= 0:
        if reached + job.skip_cost - job.row_price[row] < skipping:
            skipping, skipper = reached + job.skip_cost - job.row_price[row], row
        column = relax(job, row, reached)
        reached = job.distance[column]
        if skipping <= reached:
            reached, column = skipping, job.column_of[skipper]
            job.column_of[skipper] = -1
            break
        job.distance[column], job.open_price[column] = INFINITY, -INFINITY
        job.settled[count], job.settled_at[count] = column, reached
        count += 1
        row = job.row_of[column]
    job.row_price[new_row] += reached
    for j in range(count):
        job.column_price[job.settled[j]] -= reached - job.settled_at[j]
        if job.row_of[job.settled[j]] >= 0:
            job.row_price[job.row_of[job.settled[j]]] += reached - job.settled_at[j]
    while column >= 0:
        row = <Py_ssize_t>job.came_from[column]
        job.row_of[column] = row
        job.column_of[row], column = column, job.column_of[row]
