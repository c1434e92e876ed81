"""Fit lines and arcs between segment points, and add and remove points (Gennari 2005, section 4.1)."""

import numpy as np

from libc.math cimport INFINITY, M_PI, atan2, cos, fabs, remainder, sin, sqrt
from libc.stdint cimport uint8_t, uint64_t

from fastsketch.kernels import checks

include "geometry/lanes.pxi"
include "geometry/points.pxi"
include "geometry/fits.pxi"

cdef enum:
    CHORDS = 8
    SAMPLES = 2 * CHORDS + 1
    TRIALS = 6
    DEEPEST = 12

cdef enum:
    FREE, SUGGESTED, FORCED, FORBIDDEN  # what a point's mark says about cutting there


cdef struct Rules:
    double least_arc, split_error, short_share, merge_growth, hook_share, pixel


cdef struct Track:
    const double* points
    const double* along
    uint8_t* marks
    Py_ssize_t width
    double floor  # an error that is too small to count
    Rules rules


cdef struct Fit:
    double length, error, sweep
    LineFit line
    ArcFit arc
    double samples[2 * SAMPLES]


cdef inline Py_ssize_t point_before(const Track* track, Py_ssize_t low, Py_ssize_t high, double reach) noexcept nogil:
    cdef Py_ssize_t middle
    while high - low > 1:
        middle = (low + high) // 2
        if track.along[middle] <= reach:
            low = middle
        else:
            high = middle
    return low


cdef void fit_between(const Track* track, Py_ssize_t first, Py_ssize_t last, Fit* fit) noexcept nogil:
    """Fit to even samples, so that neither the pen's speed nor its rate has a say."""
    cdef Py_ssize_t k, axis, at = first, after
    cdef double reach, step, share
    fit.length = track.along[last] - track.along[first]
    for k in range(SAMPLES):
        reach = track.along[first] + fit.length * k / (SAMPLES - 1)
        at = point_before(track, at, last, reach)
        after = min(at + 1, last)
        step = track.along[after] - track.along[at]
        share = (reach - track.along[at]) / step if step > 0 else 0
        for axis in range(2):
            fit.samples[2 * k + axis] = track.points[at * track.width + axis] + share * (
                track.points[after * track.width + axis] - track.points[at * track.width + axis]
            )
    line_through(fit.samples, SAMPLES, &fit.line)
    fit.error, fit.sweep = fit.line.rms, 0
    # An arc of angle a strays from its best line by about a / 27 of its length.
    if fit.error > max(fit.length * track.rules.least_arc / 40, 0.5 * track.floor):
        arc_through(fit.samples, SAMPLES, &fit.arc)
        if fit.arc.rms < 0.7 * fit.error and 0 < fit.arc.radius * track.rules.least_arc <= fit.length:
            fit.error, fit.sweep = fit.arc.rms, fit.length / fit.arc.radius
    if not fit.sweep:
        # Ink that doubles back along a line is no line.
        step = length(fit.samples[2 * SAMPLES - 2] - fit.samples[0], fit.samples[2 * SAMPLES - 1] - fit.samples[1])
        fit.error = max(fit.error, 0.1 * (fit.length - step))


cdef inline bint is_poor(const Track* track, const Fit* fit) noexcept nogil:
    return fit.error > max(track.rules.split_error * fit.length, track.floor)


cdef Py_ssize_t farthest(const Track* track, Py_ssize_t first, Py_ssize_t last) noexcept nogil:
    """The point that lies farthest from both ends together."""
    cdef const double* a = track.points + first * track.width
    cdef const double* b = track.points + last * track.width
    cdef const double* p
    cdef Py_ssize_t i, best = first
    cdef double most = 0, detour
    for i in range(first + 1, last):
        p = track.points + i * track.width
        detour = length(p[0] - a[0], p[1] - a[1]) + length(p[0] - b[0], p[1] - b[1])
        if detour > most * (1 + 1e-9):
            best, most = i, detour
    return best


cdef void split(const Track* track, Py_ssize_t first, Py_ssize_t last, int depth) noexcept nogil:
    cdef Fit fit, before, after
    cdef Py_ssize_t trial, at, best = -1
    cdef double cost, least = INFINITY
    fit_between(track, first, last, &fit)
    if depth == DEEPEST or not is_poor(track, &fit):
        return
    for trial in range(TRIALS):
        at = farthest(track, first, last) if trial == 0 else point_before(
            track, first, last, track.along[first] + fit.length * trial / TRIALS
        )
        if track.marks[at] == FREE and track.along[first] < track.along[at] < track.along[last]:
            fit_between(track, first, at, &before)
            fit_between(track, at, last, &after)
            cost = before.error * before.length + after.error * after.length
            if cost < least * (1 - 1e-9):
                best, least = at, cost
    if best >= 0:
        track.marks[best] = SUGGESTED
        split(track, first, best, depth + 1)
        split(track, best, last, depth + 1)


cdef inline Py_ssize_t next_cut(const Track* track, Py_ssize_t at) noexcept nogil:
    at += 1
    while track.marks[at] != SUGGESTED and track.marks[at] != FORCED:
        at += 1
    return at


cdef void merge(const Track* track, Py_ssize_t first, Py_ssize_t end) noexcept nogil:
    """Join a short segment to its neighbour, or two of a kind, where the fit hardly suffers."""
    cdef Fit before, after, both
    cdef Py_ssize_t middle = next_cut(track, first), last
    cdef Py_ssize_t start = first
    cdef bint is_short, is_trifle
    fit_between(track, first, middle, &before)
    while middle < end:
        last = next_cut(track, middle)
        fit_between(track, middle, last, &after)
        is_short = min(before.length, after.length) < track.rules.short_share * max(before.length, after.length)
        # A hook where the pen landed or left, or a corner's rounding, is no part of the shape.
        is_trifle = (
            min(before.length, after.length) < 4 * track.floor
            or first == start and before.length < track.rules.hook_share * after.length
            or last == end and after.length < track.rules.hook_share * before.length
        ) and min(before.length, after.length) < 16 * track.floor
        if track.marks[middle] == SUGGESTED and (is_trifle or is_short or (before.sweep > 0) == (after.sweep > 0)):
            fit_between(track, first, last, &both)
            if is_trifle or not is_poor(track, &both) and both.error <= max(
                (1 + track.rules.merge_growth) * (before.error + after.error), 0.5 * track.floor
            ):
                track.marks[middle], before, middle = FREE, both, last
                continue
        first, middle, before = middle, last, after


cdef double place(Fit* fit, double* fitted) noexcept nogil:
    """Write points along the fitted line or arc, and return its length. Give an arc's sweep its sign."""
    cdef Py_ssize_t k
    cdef double start, end, turned = 0, angle, reach
    cdef const double* p = fit.samples
    cdef Point origin = fit.arc.center if fit.sweep else fit.line.point, heading = fit.line.direction
    if fit.sweep:
        start = end = atan2(p[1] - origin.y, p[0] - origin.x)
        for k in range(1, 5):
            angle = atan2(p[8 * k + 1] - origin.y, p[8 * k] - origin.x)
            turned, end = turned + remainder(angle - end, 2 * M_PI), angle
        fit.sweep = turned or fit.sweep
        for k in range(CHORDS + 1):
            angle = start + fit.sweep * k / CHORDS
            fitted[2 * k], fitted[2 * k + 1] = origin.x + fit.arc.radius * cos(angle), origin.y + fit.arc.radius * sin(angle)
        return fabs(fit.sweep) * fit.arc.radius
    start = end = 0
    for k in range(SAMPLES):
        reach = (p[2 * k] - origin.x) * heading.x + (p[2 * k + 1] - origin.y) * heading.y
        start, end = min(start, reach), max(end, reach)
    for k in range(CHORDS + 1):
        reach = start + (end - start) * k / CHORDS
        fitted[2 * k], fitted[2 * k + 1] = origin.x + reach * heading.x, origin.y + reach * heading.y
    return end - start


cdef Py_ssize_t improve(Track* track, double* along, Py_ssize_t first, Py_ssize_t last, bint feedback) noexcept nogil:
    """Settle the cuts of one stroke, and return how many segments it has."""
    cdef Py_ssize_t at, cut, count = 0
    cdef const double* p = track.points + first * track.width
    cdef Bounds box = Bounds(p[0], p[1], p[0], p[1])
    along[first] = 0
    for at in range(first + 1, last + 1):
        along[at] = along[at - 1] + length(p[track.width] - p[0], p[track.width + 1] - p[1])
        p += track.width
        box = Bounds(min(box.left, p[0]), min(box.top, p[1]), max(box.right, p[0]), max(box.bottom, p[1]))
    track.floor = track.rules.pixel or 0.005 * length(box.right - box.left, box.bottom - box.top)
    track.marks[first] = track.marks[last] = FORCED
    if feedback and last > first:
        at = first
        while at < last:
            cut = next_cut(track, at)
            split(track, at, cut, 0)
            at = cut
        merge(track, first, last)
    for at in range(first + 1, last + 1):
        count += track.marks[at] == SUGGESTED or track.marks[at] == FORCED
    return max(count, 1)


def fit_segments(
    const double[:, ::1] points,
    const Py_ssize_t[::1] offsets,
    uint8_t[::1] marks,
    bint feedback,
    double least_arc,
    double split_error,
    double short_share,
    double merge_growth,
    double hook_share,
    double pixel,
):
    cdef Py_ssize_t strokes = offsets.shape[0] - 1, stroke, count = 0, k, first, last, end
    if points.shape[1] < 2 or marks.shape[0] != points.shape[0] or strokes < 0:
        raise ValueError("each point needs x, y and a mark")
    for stroke in range(strokes):
        if not 0 <= offsets[stroke] < offsets[stroke + 1] <= points.shape[0]:
            raise ValueError(f"stroke {stroke} has no points")
    cdef double[::1] along = np.empty(points.shape[0])
    cdef Track track = Track(
        &points[0, 0], &along[0], &marks[0], points.shape[1], 0,
        Rules(least_arc, split_error, short_share, merge_growth, hook_share, pixel),
    )
    with nogil:
        for stroke in range(strokes):
            count += improve(&track, &along[0], offsets[stroke], offsets[stroke + 1] - 1, feedback)
    columns = (
        np.empty((count, 3), np.intp), np.empty(count), np.empty(count), np.empty(count),
        np.empty((count, CHORDS + 1, 2)), np.empty((count, CHORDS + 1, 2)),
    )
    cdef Py_ssize_t[:, ::1] runs = columns[0]
    cdef double[::1] lengths = columns[1], ink_lengths = columns[2], sweeps = columns[3]
    cdef double[:, :, ::1] fitted = columns[4], samples = columns[5]
    cdef Fit fit
    count = 0
    with nogil:
        for stroke in range(strokes):
            first, end = offsets[stroke], offsets[stroke + 1] - 1
            while True:
                last = next_cut(&track, first) if first < end else end
                fit_between(&track, first, last, &fit)
                runs[count, 0], runs[count, 1], runs[count, 2] = stroke, first - offsets[stroke], last + 1 - offsets[stroke]
                lengths[count] = place(&fit, &fitted[count, 0, 0])
                ink_lengths[count], sweeps[count] = fit.length, fit.sweep
                for k in range(CHORDS + 1):
                    samples[count, k, 0], samples[count, k, 1] = fit.samples[4 * k], fit.samples[4 * k + 1]
                count, first = count + 1, last
                if last == end:
                    break
    return columns
