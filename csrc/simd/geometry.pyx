# cython: binding=False, embedsignature=True, auto_pickle=False
"""The public kernels. `kernels/_geometry.pyi` describes them; `csrc/geometry/` has one subject a file."""

cimport cython
cimport numpy as cnp
from libc.math cimport INFINITY, M_PI, M_PI_2, NAN, atan, copysign, cos, fabs, sin, sqrt
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from fastsketch.kernels import checks, results

cnp.import_array()

cdef enum:
    # These bound the work that grows faster than the input, and the tables that it needs.
    MAX_CHAMFER_POINTS = 250_000
    MAX_SHAPE_POINTS = 2_000
    MAX_SEGMENTS = 200_000
    MAX_WINDOW = 64

include "geometry/lanes.pxi"
include "geometry/points.pxi"
include "geometry/fits.pxi"
include "geometry/hull.pxi"
include "geometry/boxes.pxi"
include "geometry/sweep.pxi"
include "geometry/chamfer.pxi"
include "geometry/contexts.pxi"
include "geometry/assignment.pxi"
include "geometry/trail.pxi"
include "geometry/cuts.pxi"
include "geometry/calls.pxi"
include "geometry/results.pxi"
include "geometry/batches.pxi"


def fit_line(xy):
    """Fit a line by total least squares: .point, .direction, .rms."""
    cdef cnp.ndarray array = as_points(xy, "xy")
    cdef Line line = Line.__new__(Line)
    cdef Call call
    begin(&call, 0, rows_of(array))
    cdef bint in_range = line_through(doubles_of(array), rows_of(array), &line.fit)
    end(&call)
    if not in_range:
        checks.refuse_range(xy=array)
    return line


def fit_arc(xy):
    """Fit a circle: .center, .radius, .rms."""
    cdef cnp.ndarray array = as_points(xy, "xy")
    cdef Arc arc = Arc.__new__(Arc)
    cdef Call call
    begin(&call, 0, rows_of(array))
    cdef bint in_range = arc_through(doubles_of(array), rows_of(array), &arc.fit)
    end(&call)
    if not in_range:
        checks.refuse_range(xy=array)
    return arc


def oriented_box(xy):
    """Find the rectangle of least area: .center, .size, .angle, .area."""
    cdef cnp.ndarray array = as_points(xy, "xy")
    cdef Box box = Box.__new__(Box)
    cdef Call call
    cdef double* work = begin(&call, box_room(rows_of(array)), 2 * rows_of(array))
    cdef bint in_range = box_around(doubles_of(array), rows_of(array), work, &box.fit)
    end(&call)
    if not in_range:
        checks.refuse_range(xy=array)
    return box


def chamfer(a, b):
    """Return the mean of the two directed mean nearest-point distances."""
    cdef cnp.ndarray first = as_points(a, "a"), second = as_points(b, "b")
    cdef Py_ssize_t n = rows_of(first), m = rows_of(second)
    if max(n, m) > MAX_CHAMFER_POINTS:
        checks.check_count("chamfer", "points", max(n, m), MAX_CHAMFER_POINTS)
    cdef Call call
    cdef double* work = begin(&call, tree_room(n) + tree_room(m), 16 * (n + m))
    cdef double distance = chamfer_between(doubles_of(first), n, doubles_of(second), m, work)
    end(&call)
    if distance < 0:
        checks.refuse_range(a=first, b=second)
    return distance


def segment_points(xyt, pixel=None):
    """Return the indices at which to cut a stroke into lines and arcs, both ends included."""
    cdef cnp.ndarray array = as_points(xyt, "xyt", 3, 0)
    cdef double detail = as_pixel(pixel)
    cdef Py_ssize_t n = rows_of(array)
    cdef Call call
    cdef double* work = begin(&call, cuts_room(n) + n, 8 * n)
    cdef Py_ssize_t* found = <Py_ssize_t*>(work + cuts_room(n))
    cdef Py_ssize_t count = cut_stroke(doubles_of(array), n, cnp.PyArray_DIM(array, 1), detail, work, found)
    resume(&call)
    try:
        if count < 0:
            checks.refuse_range(xyt=array)
        array = new_array(cnp.NPY_INTP, count)
        memcpy(indices_of(array), found, count * sizeof(Py_ssize_t))
        return array
    finally:
        end(&call)


def sweep_candidates(points, offsets, max_segments=14, *, drop=0.2, bint all_windows=False):
    """Find the runs of segments that may be symbols: .windows, .density, .size."""
    cdef cnp.ndarray array = as_points(points, "points", 2, 0), edges = as_offsets(offsets, rows_of(array), 1)
    cdef Py_ssize_t segments = rows_of(edges) - 1
    cdef Py_ssize_t reach = checks.as_whole(max_segments, "max_segments", 2, MAX_WINDOW) + 1
    cdef double fall = checks.as_positive(drop, "drop", 1)
    checks.check_count("sweep_candidates", "segments", segments, MAX_SEGMENTS)
    cdef cnp.ndarray table = new_array(cnp.NPY_DOUBLE, segments * reach, 3).reshape(segments, reach, 3)
    cdef Call call
    cdef double* work = begin(&call, sweep_room(indices_of(edges), segments, reach), 16 * segments * reach)
    cdef bint in_range = measure_windows(
        doubles_of(array), indices_of(edges), segments, reach, work, <Window*>doubles_of(table)
    )
    end(&call)
    if not in_range:
        checks.refuse_range(points=array)
    return choose_candidates(table, fall, all_windows)


def choose_candidates(cnp.ndarray table not None, double drop, bint every):
    """Choose from a table of density and size by first segment and length, such as the paper prints."""
    if not (table.ndim == 3 and table.shape[2] == 3 and table.dtype == float and cnp.PyArray_ISCARRAY(table)):
        raise TypeError("the table must be a C-contiguous float64 array of shape (segments, lengths, 3)")
    cdef Py_ssize_t segments = table.shape[0], reach = table.shape[1]
    cdef cnp.ndarray flags = new_array(cnp.NPY_UINT8, segments * reach)
    cdef uint8_t* chosen = <uint8_t*>cnp.PyArray_DATA(flags)
    cdef const Window* measured = <Window*>doubles_of(table)
    cdef Py_ssize_t first, count, found = 0
    memset(chosen, every, segments * reach)
    if not every:
        with nogil:
            choose_windows(measured, segments, reach, drop, True, chosen)
            choose_windows(measured, segments, reach, drop, False, chosen)
    for first in range(segments):
        for count in range(2, min(reach - 1, segments - first) + 1):
            found += chosen[cell(first, count, True, reach)]
    cdef cnp.ndarray windows = new_array(cnp.NPY_INTP, found, 2)
    cdef cnp.ndarray density = new_array(cnp.NPY_DOUBLE, found), size = new_array(cnp.NPY_DOUBLE, found, 2)
    cdef Window window
    found = 0
    for first in range(segments):
        for count in range(2, min(reach - 1, segments - first) + 1):
            if chosen[cell(first, count, True, reach)]:
                window = measured[cell(first, count, True, reach)]
                indices_of(windows)[2 * found], indices_of(windows)[2 * found + 1] = first, first + count
                doubles_of(density)[found] = window.density
                doubles_of(size)[2 * found] = window.long_side
                doubles_of(size)[2 * found + 1] = window.short_side
                found += 1
    return results.Sweep(windows, density, size)


def match_shapes(a, b, skip_cost=0.25):
    """Pair the points of two shapes by shape context: .cost, .pairs, .distances, .missing."""
    cdef cnp.ndarray first = as_points(a, "a"), second = as_points(b, "b")
    cdef double price = checks.as_positive(skip_cost, "skip_cost", 1000), cost = 0
    cdef Py_ssize_t i, j, paired = 0, n = rows_of(first), m = rows_of(second)
    checks.check_count("match_shapes", "points", max(n, m), MAX_SHAPE_POINTS)
    cdef cnp.ndarray pairs = new_array(cnp.NPY_INTP, n, 2), distances = new_array(cnp.NPY_DOUBLE, n)
    cdef Shape p, q
    cdef const Py_ssize_t* partners
    cdef Call call
    cdef Py_ssize_t room = shape_room(n) + shape_room(m) + n * padded(m) + assignment_room(n, m)
    cdef double* work = begin(&call, room, 8 * n * m)
    cdef double* costs = work + shape_room(n) + shape_room(m)
    cdef bint in_range = describe(&p, doubles_of(first), n, work)
    in_range = in_range and describe(&q, doubles_of(second), m, work + shape_room(n))
    if in_range:
        chi_squared(&p, &q, costs)
        partners = assign(costs, n, m, price, costs + n * padded(m))
        for i in range(n):
            j = partners[i]
            if j >= 0 and costs[i * padded(m) + j] < price:
                indices_of(pairs)[2 * paired], indices_of(pairs)[2 * paired + 1] = i, j
                doubles_of(distances)[paired] = length(p.x[i] - q.x[j], p.y[i] - q.y[j])
                cost += costs[i * padded(m) + j]
                paired += 1
    end(&call)
    if not in_range:
        checks.refuse_range(a=first, b=second)
    cost = (cost + price * (max(n, m) - paired)) / max(n, m)
    missing = (n - paired) / <double>n, (m - paired) / <double>m
    return results.ShapeMatch(cost, pairs[:paired], distances[:paired], missing)
