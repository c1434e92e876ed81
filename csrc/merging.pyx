"""Candidate groups from the network's same-object scores, and what surrounds each."""

import numpy as np

from libc.math cimport INFINITY, expf, log1pf

cdef enum:
    LARGEST = 96  # pieces in one group
    CELLS = 8


def merge(const Py_ssize_t[:, ::1] neighbours, const float[:, :] same, const double[::1] thresholds):
    cdef Py_ssize_t n = neighbours.shape[0], degree = neighbours.shape[1], i, j, k, level, member, best, met
    result = np.empty((thresholds.shape[0], n), np.intp)
    cdef Py_ssize_t[:, ::1] levels = result
    cdef Py_ssize_t[:, ::1] work = np.zeros((7, n), np.intp)
    cdef Py_ssize_t* group = &work[0, 0]
    cdef Py_ssize_t* following = &work[1, 0]
    cdef Py_ssize_t* last = &work[2, 0]
    cdef Py_ssize_t* size = &work[3, 0]
    cdef Py_ssize_t* count = &work[4, 0]
    cdef Py_ssize_t* touched = &work[5, 0]
    cdef Py_ssize_t* first_in = &work[6, 0]
    cdef Py_ssize_t[::1] next_in = np.empty(n * degree, np.intp)
    cdef double[:, ::1] sums = np.zeros((2, n))
    cdef double* total = &sums[0, 0]
    cdef double* hope = &sums[1, 0]  # a group's best mean when last looked at
    cdef double mean
    cdef bint merged
    with nogil:
        for i in range(n):
            group[i], following[i], last[i], size[i], first_in[i], hope[i] = i, -1, i, 1, -1, INFINITY
        for k in range(n * degree):
            j = neighbours[k // degree, k % degree]
            next_in[k], first_in[j] = first_in[j], k
        for level in range(thresholds.shape[0]):
            merged = True
            while merged:
                merged = False
                for i in range(n):
                    if group[i] != i or hope[i] < thresholds[level]:
                        continue
                    member, met = i, 0
                    while member >= 0:
                        for k in range(degree):
                            met = tally(group[neighbours[member, k]], same[member, k], total, count, touched, met)
                        k = first_in[member]
                        while k >= 0:
                            met = tally(group[k // degree], same[k // degree, k % degree], total, count, touched, met)
                            k = next_in[k]
                        member = following[member]
                    best, hope[i] = -1, -INFINITY
                    for k in range(met):
                        j = touched[k]
                        mean = total[j] / count[j]
                        if j != i and mean > hope[i] and size[i] + size[j] <= LARGEST:
                            best, hope[i] = j, mean
                        total[j], count[j] = 0, 0
                    if hope[i] >= thresholds[level]:
                        j, best = min(i, best), max(i, best)
                        following[last[j]], last[j], size[j], hope[j] = best, last[best], size[j] + size[best], INFINITY
                        merged = True
                        while best >= 0:
                            group[best], best = j, following[best]
            for i in range(n):
                levels[level, i] = group[i]
    return result


cdef inline Py_ssize_t tally(
    Py_ssize_t other, float score, double* total, Py_ssize_t* count, Py_ssize_t* touched, Py_ssize_t met
) noexcept nogil:
    # The clamp keeps one very sure edge from outvoting all the others.
    total[other] += max(min(score, <float>6), <float>-6)
    count[other] += 1
    if count[other] == 1:
        touched[met] = other
        met += 1
    return met


def distinct_groups(const Py_ssize_t[:, ::1] levels, const double[::1] gain):
    cdef Py_ssize_t n = levels.shape[1], level, i
    cdef Py_ssize_t[::1] size_before = np.zeros(n, np.intp)
    cdef double total
    cdef list found = [], members
    for level in range(levels.shape[0]):
        groups = {}
        for i in range(n):
            if levels[level, i] == i:
                groups[i] = [i]
            else:
                (<list>groups[levels[level, i]]).append(i)
        for members in groups.values():
            # Groups only grow, so one of the same first piece and size is the same group.
            if size_before[<Py_ssize_t>members[0]] != len(members):
                size_before[<Py_ssize_t>members[0]], total = len(members), 0
                for i in members:
                    total += gain[i]
                if total > 0:
                    found.append(members)
    return found


def surroundings(
    const double[:, ::1] xy,
    const Py_ssize_t[:, ::1] spans,
    const Py_ssize_t[:, ::1] neighbours,
    const float[:, :] same,
    list groups,
):
    cdef Py_ssize_t g, i, j, k, p, inner, column, row
    cdef Py_ssize_t[:, ::1] marks = np.full((2, spans.shape[0]), -1, np.intp)
    arrays = np.zeros((len(groups), CELLS * CELLS + 4), np.float32), np.zeros(len(groups))
    cdef float[:, ::1] picture = arrays[0]
    cdef double[::1] cohesion = arrays[1]
    cdef double x0, x1, y0, y1, side, length, inside, outside
    cdef float* cell
    cdef list members
    for g, members in enumerate(groups):
        x0 = y0 = INFINITY
        x1 = y1 = -INFINITY
        inner, length, inside, outside = 0, 0, 0, 0
        for i in members:
            marks[0, i] = g
            length += spans[i, 1] - spans[i, 0]
            for p in range(spans[i, 0], spans[i, 1] + 1):
                x0, x1, y0, y1 = min(x0, xy[p, 0]), max(x1, xy[p, 0]), min(y0, xy[p, 1]), max(y1, xy[p, 1])
        side = max(x1 - x0, y1 - y0) + 0.02
        for i in members:
            for k in range(neighbours.shape[1]):
                j = neighbours[i, k]
                if marks[0, j] == g:
                    if j != i:
                        inner += 1
                        inside += log1pf(expf(-max(same[i, k], <float>-6)))
                    continue
                outside += log1pf(expf(min(same[i, k], <float>6)))
                if marks[1, j] != g:
                    marks[1, j] = g
                    for p in range(spans[j, 0], spans[j, 1] + 1):
                        column = cell_of((2 * xy[p, 0] - x0 - x1) / side)
                        row = cell_of((2 * xy[p, 1] - y0 - y1) / side)
                        if column >= 0 and row >= 0:
                            cell = &picture[g, row * CELLS + column]
                            cell[0] = min(cell[0] + 0.125 / side, 1.5)
        cohesion[g] = -(inside + outside) / max(inner, 2)
        cell = &picture[g, CELLS * CELLS]
        cell[0], cell[1] = log1pf(side), log1pf(length / (32 * side))
        cell[2], cell[3] = (x1 - x0) / side, (y1 - y0) / side
    return arrays


cdef inline Py_ssize_t cell_of(double at) noexcept nogil:
    """The picture spans twice the group's size; -1 is outside it."""
    return <Py_ssize_t>((at + 2) * CELLS / 4) if -2 <= at < 2 else -1
