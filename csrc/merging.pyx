"""Candidate groups from the network's same-object scores."""

import numpy as np

from libc.math cimport INFINITY, expf

cdef enum:
    LARGEST = 96  # pieces in one group


def merge(const Py_ssize_t[:, ::1] neighbours, const float[:, :] same, const double[::1] thresholds):
    cdef Py_ssize_t n = neighbours.shape[0], degree = neighbours.shape[1], i, j, k, level, member, best, met
    result = np.empty((thresholds.shape[0], n), np.intp)
    cdef Py_ssize_t[:, ::1] levels = result
    cdef Py_ssize_t[:, ::1] work = np.zeros((7, n + 1), np.intp)
    cdef Py_ssize_t* group = &work[0, 0]
    cdef Py_ssize_t* following = &work[1, 0]
    cdef Py_ssize_t* last = &work[2, 0]
    cdef Py_ssize_t* size = &work[3, 0]
    cdef Py_ssize_t* count = &work[4, 0]
    cdef Py_ssize_t* touched = &work[5, 0]
    cdef Py_ssize_t* first_in = &work[6, 0]
    cdef Py_ssize_t[:, ::1] edges = np.empty((n * degree, 3), np.intp)  # piece, slot, next edge to the same place
    cdef double[:, ::1] sums = np.zeros((2, n))
    cdef double* total = &sums[0, 0]
    cdef double* hope = &sums[1, 0]  # a group's best mean when last looked at
    cdef double mean
    cdef bint merged
    with nogil:
        for i in range(n):
            group[i], following[i], last[i], size[i], first_in[i], hope[i] = i, -1, i, 1, -1, INFINITY
        for i in range(n):
            for k in range(degree):
                j, member = neighbours[i, k], i * degree + k
                edges[member, 0], edges[member, 1], edges[member, 2], first_in[j] = i, k, first_in[j], member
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
                            met = tally(group[edges[k, 0]], same[edges[k, 0], edges[k, 1]], total, count, touched, met)
                            k = edges[k, 2]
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
    touched[met] = other
    return met + (count[other] == 1)


def distinct_groups(const Py_ssize_t[:, :] levels, const double[::1] gain):
    cdef Py_ssize_t n = levels.shape[1], level, i, first
    cdef Py_ssize_t[:, ::1] work = np.zeros((3, n), np.intp)
    cdef Py_ssize_t* size_before = &work[0, 0]
    cdef Py_ssize_t* following = &work[1, 0]
    cdef Py_ssize_t* last = &work[2, 0]
    cdef Py_ssize_t size
    cdef double total
    cdef list found = [], members
    for level in range(levels.shape[0]):
        for i in range(n):
            first = levels[level, i]
            if first != i:
                following[last[first]] = i
            following[i], last[first] = -1, i
        for first in range(n):
            if levels[level, first] != first:
                continue
            i, size, total = first, 0, 0
            while i >= 0:
                i, size, total = following[i], size + 1, total + gain[i]
            # Groups only grow, so one of the same first piece and size is the same group.
            if size != size_before[first] and total > 0:
                i, members = first, []
                while i >= 0:
                    members.append(i)
                    i = following[i]
                found.append(members)
            size_before[first] = size
    return found


def links(const Py_ssize_t[:, ::1] neighbours, const float[:, :, :] logits, list groups, tuple roles, float least):
    cdef Py_ssize_t[::1] group_of = np.zeros(neighbours.shape[0], np.intp)
    cdef float[:, ::1] strongest = np.full((len(groups), logits.shape[2]), least, np.float32)
    cdef Py_ssize_t g, i, k, role, other, turn
    cdef list found = [], members, ties
    for g, members in enumerate(groups):
        for i in members:
            group_of[i] = g
    for g, members in enumerate(groups):
        ties = []
        for turn in range(2):
            for i in members:
                for k in range(neighbours.shape[1]):
                    other = group_of[neighbours[i, k]]
                    for role in range(logits.shape[2] if other != g else 0):
                        if turn == 0:
                            strongest[other, role] = max(strongest[other, role], logits[i, k, role])
                        elif strongest[other, role] > least:
                            ties.append((roles[role], other, 1 / (1 + expf(-strongest[other, role]))))
                            strongest[other, role] = least
        found.append(tuple(ties))
    return found
