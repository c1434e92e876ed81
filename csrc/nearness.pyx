"""Lists of what is near each place, in the form that the structure rules read."""

import numpy as np

include "plane.pxi"


def stretches(lines, Py_ssize_t steps):
    cdef Py_ssize_t line, first, last, count = 0
    for first, last in lines:
        count += max(last - first + steps - 1, 0) // steps
    result = np.empty((count, 3), np.intp)
    cdef Py_ssize_t[:, ::1] table = result
    count = 0
    for line, (first, last) in enumerate(lines):
        while first < last:
            table[count, 0], table[count, 1], table[count, 2] = line, first, min(first + steps, last)
            first, count = first + steps, count + 1
    return result


def lines_by_place(
    const Py_ssize_t[:, ::1] table, const Py_ssize_t[:, ::1] nearest, const point[:, :] feet, places, double reach
):
    cdef Py_ssize_t row, k
    cdef point place
    cdef list found = []
    cdef dict near
    for row, place in enumerate(places):
        near = {}
        for k in range(nearest.shape[1]):
            if size(feet[row, k] - place) <= reach and table[nearest[row, k], 0] not in near:
                near[table[nearest[row, k], 0]] = size(feet[row, k] - place), feet[row, k]
        found.append(near)
    return found
