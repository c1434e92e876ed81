"""Candidate groups from the network's same-object scores."""

import numpy as np

from libc.math cimport INFINITY

cdef enum:
    LARGEST = 96  # pieces in one group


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
