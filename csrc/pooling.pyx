"""What the pieces of each candidate group say together, and what surrounds it."""

import numpy as np

from cython cimport floating
from libc.math cimport INFINITY, expf, hypot, log1pf, logf, rint

cdef enum:
    CELLS = 8
    MEASURES = 6


def log_totals(const floating[:, :] logs):
    result = np.empty((logs.shape[0], 1), np.float32 if floating is float else np.float64)
    cdef floating[:, ::1] out = result
    cdef Py_ssize_t i, k
    cdef floating most, total
    for i in range(logs.shape[0]):
        most, total = -INFINITY, 0
        for k in range(logs.shape[1]):
            most = max(most, logs[i, k])
        for k in range(logs.shape[1]):
            if logs[i, k] > most - 20:
                total += expf(logs[i, k] - most)
        out[i, 0] = most + logf(total)
    return result


def rankings(const double[:, :] shares, list names, Py_ssize_t count, match):
    cdef Py_ssize_t i, k, best, width = shares.shape[1]
    cdef double[:, ::1] left = np.array(shares, order="C")
    cdef list found = [], ranking
    new = tuple.__new__  # several times quicker than calling a named tuple
    for i in range(shares.shape[0]):
        ranking = []
        for _ in range(min(count, width)):
            best = 0
            for k in range(width):
                best = k if left[i, k] > left[i, best] else best
            ranking.append(new(match, (names[best], rint(1000 * left[i, best]) / 1000)))
            left[i, best] = -1
        found.append(tuple(ranking))
    return found


def mean_votes(const float[:, ::1] votes, const double[::1] weights, list groups):
    cdef Py_ssize_t g, i, k, width = votes.shape[1]
    arrays = np.zeros((len(groups), width)), np.zeros(len(groups))
    cdef double[:, ::1] mean = arrays[0]
    cdef double[::1] mass = arrays[1]
    cdef list members
    for g, members in enumerate(groups):
        for i in members:
            mass[g] += weights[i]
            for k in range(width):
                mean[g, k] += weights[i] * votes[i, k]
        for k in range(width):
            mean[g, k] /= mass[g]
    return arrays


cdef inline void read_places(double* out, const float* frame, const float[:, :] pins, Py_ssize_t i) noexcept nogil:
    cdef int k
    for k in range(0, 6, 2):
        out[k] = frame[0] + frame[2] * pins[i, k] - frame[3] * pins[i, k + 1]
        out[k + 1] = frame[1] + frame[3] * pins[i, k] + frame[2] * pins[i, k + 1]


def mean_pins(
    const float[:, :] pins, const float[:, ::1] frames, const double[::1] weights, list groups, double least_error
):
    cdef Py_ssize_t g, i, k, lead, theirs
    cdef double say[3]
    cdef double error
    arrays = np.zeros((len(groups), 6)), np.zeros(len(groups)), np.empty((len(groups), 2))
    cdef double[:, ::1] places = arrays[0], axes = arrays[2]
    cdef double[::1] order = arrays[1]
    cdef double at[6]
    cdef double along_x, along_y, mass, share, center_x, center_y, x, y, length
    cdef bint swapped
    cdef list members
    for g, members in enumerate(groups):
        lead, mass, center_x, center_y = members[0], 0, 0, 0
        for i in members:
            mass += weights[i]
            if weights[i] > weights[lead]:
                lead = i
        say[0] = say[1] = say[2] = 0
        read_places(at, &frames[lead, 0], pins, lead)
        along_x, along_y = at[2] - at[0], at[3] - at[1]
        for i in members:
            read_places(at, &frames[i, 0], pins, i)
            swapped = (at[2] - at[0]) * along_x + (at[3] - at[1]) * along_y < 0
            for k in range(3):
                theirs = k ^ 1 if swapped and k < 2 else k
                error = least_error + expf(min(pins[i, 7 + theirs], <float>9))
                share = weights[i] / (error * error)
                say[k] += share
                places[g, 2 * k] += share * at[2 * theirs]
                places[g, 2 * k + 1] += share * at[2 * theirs + 1]
            order[g] += weights[i] / mass * (-pins[i, 6] if swapped else pins[i, 6])
            center_x += frames[i, 0] / len(members)
            center_y += frames[i, 1] / len(members)
        for k in range(6):
            places[g, k] /= say[k // 2]
        x, y = places[g, 2] - places[g, 0], places[g, 3] - places[g, 1]
        center_x, center_y = center_x - places[g, 0] - x / 2, center_y - places[g, 1] - y / 2
        if hypot(x, y) < 0.5 * hypot(center_x, center_y):
            x, y = center_x, center_y
        length = hypot(x, y)
        axes[g, 0], axes[g, 1] = (x / length, y / length) if length > 1e-9 else (1.0, 0.0)
    return arrays[0].view(np.complex128), arrays[1], arrays[2]


def surroundings(
    const double[:, ::1] xy,
    const Py_ssize_t[:, ::1] spans,
    const Py_ssize_t[:, ::1] neighbours,
    const float[:, :] same,
    list groups,
    const double[:, ::1] axes,
):
    cdef Py_ssize_t g, i, j, k, p, inner, column, row
    cdef Py_ssize_t[:, ::1] marks = np.full((2, spans.shape[0]), -1, np.intp)
    arrays = np.zeros((len(groups), CELLS * CELLS + MEASURES), np.float32), np.zeros(len(groups))
    cdef float[:, ::1] picture = arrays[0]
    cdef double[::1] cohesion = arrays[1]
    cdef double c = 1, s = 0, x, y, x0, x1, y0, y1, side, scale, length, inside, outside
    cdef float* cell
    cdef list members
    for g, members in enumerate(groups):
        if axes is not None:
            c, s = axes[g, 0], axes[g, 1]
        x0 = y0 = INFINITY
        x1 = y1 = -INFINITY
        inner, length, inside, outside = 0, 0, 0, 0
        for i in members:
            marks[0, i] = g
            length += spans[i, 1] - spans[i, 0]
            for p in range(spans[i, 0], spans[i, 1] + 1):
                x, y = c * xy[p, 0] + s * xy[p, 1], c * xy[p, 1] - s * xy[p, 0]
                x0, x1, y0, y1 = min(x0, x), max(x1, x), min(y0, y), max(y1, y)
        side = max(x1 - x0, y1 - y0) + 0.02
        scale = 1 / side
        for i in members:
            for k in range(neighbours.shape[1]):
                j = neighbours[i, k]
                if marks[0, j] == g:
                    if j != i:
                        inner += 1
                        inside += surprise(-same[i, k])
                    continue
                outside += surprise(same[i, k])
                if marks[1, j] != g:
                    marks[1, j] = g
                    for p in range(spans[j, 0], spans[j, 1] + 1):
                        column = cell_of((2 * (c * xy[p, 0] + s * xy[p, 1]) - x0 - x1) * scale)
                        row = cell_of((2 * (c * xy[p, 1] - s * xy[p, 0]) - y0 - y1) * scale)
                        if column >= 0 and row >= 0:
                            cell = &picture[g, row * CELLS + column]
                            cell[0] = min(cell[0] + 0.125 * scale, 1.5)
        cohesion[g] = -(inside + outside) / max(inner, 2)
        cell = &picture[g, CELLS * CELLS]
        cell[0], cell[1] = log1pf(side), log1pf(length / (32 * side))
        cell[2], cell[3] = (x1 - x0) / side, (y1 - y0) / side
        cell[4], cell[5] = c, s
    return arrays


cdef inline float surprise(float logit) noexcept nogil:
    """Return minus the log probability that an edge with this logit is off, within a bound."""
    cdef float odds = expf(min(logit, <float>6))
    return odds - <float>0.5 * odds * odds if odds < <float>0.01 else log1pf(odds)


cdef inline Py_ssize_t cell_of(double at) noexcept nogil:
    """The picture spans twice the group's size; -1 is outside it."""
    return <Py_ssize_t>((at + 2) * CELLS / 4) if -2 <= at < 2 else -1
