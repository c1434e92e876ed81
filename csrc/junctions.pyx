"""The graph that the junction network reads: the places where wires and pins may meet, and what is near each."""

import numpy as np

from libc.math cimport INFINITY, fabs

include "plane.pxi"

cdef enum:
    # The slots of a place: its partner on the same wire or symbol, the nearest wires, the nearest pins.
    FIRST_WIRE = 1
    FIRST_PIN = 5
    SLOTS = 8
    NODE_WIDTH = 21
    EDGE_WIDTH = 29
    CROWD = 200

cdef float UNLESS_A_SHORT = 2
cdef float ON_THE_BODY = -0.6  # a wire that stops on a symbol just suffices for a pin that has no lead

cdef enum Kind:
    END, PIN, CORNER

cdef struct Place:
    Kind kind
    Py_ssize_t node, partner, index, inward  # the last two are along the trace
    Py_ssize_t owner  # a pin's symbol, else -1
    point at, heading, course, behind, center
    double radius

cdef struct Wire:
    const point* path
    Py_ssize_t first, last


cdef inline point on(Wire wire, Py_ssize_t index) noexcept nogil:
    return wire.path[min(max(index, wire.first), wire.last)]


cdef inline double straightness(Wire wire, Py_ssize_t index, Py_ssize_t steps) noexcept nogil:
    cdef point before = on(wire, index - steps), at = wire.path[index], after = on(wire, index + steps)
    return size(after - before) / (size(after - at) + size(at - before) + 1e-9)


cdef inline float* put_offset(float* out, point heading, point offset) noexcept nogil:
    """Left and right are alike, so a mirrored drawing is joined up in the same way."""
    offset = seen_from(heading, offset)
    out[0], out[1] = squash(offset.real, 0.4), squash(fabs(offset.imag), 0.3)
    return out + 2


cdef void set_on_wire(Place* p, float* out, Wire wire) noexcept nogil:
    cdef Py_ssize_t k, steps = wire.last - wire.first
    cdef double reach = 0
    p.at, p.owner, p.radius = wire.path[p.index], -1, 1
    p.center, p.behind = p.at, on(wire, p.index + 10 * p.inward)
    p.heading = direction(p.at - p.behind)
    p.course = direction(p.at - on(wire, p.index + 28 * p.inward))
    if p.kind == CORNER:
        p.heading = direction(p.heading + direction(p.at - on(wire, p.index - 10 * p.inward)))
        out[3], out[4] = straightness(wire, p.index, 6), straightness(wire, p.index, 24)
        out[5] = squash(min(p.index - wire.first, wire.last - p.index), 16)
    for k in range(0, 64, 2):
        reach = max(reach, size(on(wire, p.index + k * p.inward) - p.at))
    out[6], out[7], out[8] = squash(steps, 32), squash(reach, 0.15), squash(reach, 0.7)
    out[9], out[10] = squash(size(p.at - p.behind), 0.2), seen_from(p.heading, p.course).real
    out[11] = seen_from(p.heading, direction(p.at - on(wire, p.index + 3 * p.inward))).real


cdef void describe_edge(float* out, const Place* p, const Place* other, point foot, const Wire* own) noexcept nogil:
    """`foot` is the nearest point of a wire or pin, and `other` is that pin, or that wire's nearer end."""
    cdef double gap = size(foot - p.at), closest = gap
    cdef Py_ssize_t k, back = 0
    for k in range(2, 30 if own else 0, 2):
        if size(on(own[0], p.index + k * p.inward) - foot) < closest:
            closest, back = size(on(own[0], p.index + k * p.inward) - foot), k
    out[0], out[1], out[2] = 2 - squash(gap, 0.08), 2 - squash(gap, 0.3), min(gap, 2)
    out[3], out[4] = 2 - squash(closest, 0.1), squash(back, 10)
    out = put_offset(out + 5, p.heading, foot - p.at)
    out = put_offset(out, p.course, foot - p.at)
    out = put_offset(out, p.heading, other.at - p.at)
    out = put_offset(out, other.heading, p.at - other.at)
    out = put_offset(out, other.heading, p.behind - other.at)
    out[0] = squash(seen_from(p.heading, other.behind - p.at).real, 0.4)
    out[1] = seen_from(p.heading, other.heading).real
    out[2] = squash(size(p.at - other.center) / other.radius - 1, 0.5) * (other.kind == PIN)
    out[3] = squash(size(foot - p.center) / p.radius - 1, 0.5) * (p.kind == PIN)


cdef void describe_foot(float* out, const Place* p, Wire wire, Py_ssize_t index) noexcept nogil:
    cdef point tangent = seen_from(p.heading, direction(on(wire, index + 5) - on(wire, index - 5)))
    cdef double to_end = min(index - wire.first, wire.last - index)
    out[0], out[1], out[2] = fabs(tangent.real), squash(to_end, 4), squash(to_end, 24)
    out[3], out[4] = straightness(wire, index, 8), straightness(wire, index, 24)
    out[5] = squash(wire.last - wire.first, 16)


cdef void nearest_pins(
    Py_ssize_t* found, const Place* p, const Place* pins, const Py_ssize_t[::1] by_x, double reach
) noexcept nogil:
    """Fill `found` with the nearest pins of other symbols, or -1. In a crowd, only some are looked at."""
    cdef Py_ssize_t k, slot, low = 0, high = by_x.shape[0], seen = 0
    cdef double gap
    for slot in range(SLOTS - FIRST_PIN):
        found[slot] = -1
    while low < high:
        k = (low + high) // 2
        if pins[by_x[k]].at.real < p.at.real - reach:
            low = k + 1
        else:
            high = k
    for k in range(low, by_x.shape[0]):
        if pins[by_x[k]].at.real > p.at.real + reach or seen > CROWD:
            return
        gap = size(pins[by_x[k]].at - p.at)
        if gap < reach and pins[by_x[k]].owner != p.owner:
            seen, slot = seen + 1, SLOTS - FIRST_PIN
            while slot and (found[slot - 1] < 0 or size(pins[found[slot - 1]].at - p.at) > gap):
                slot -= 1
                if slot + 1 < SLOTS - FIRST_PIN:
                    found[slot + 1] = found[slot]
                found[slot] = by_x[k]


cdef inline float plain_odds(double gap, double to_pin) noexcept nogil:
    """An end that is on a wire joins it; one that nearly is does so unless that would short a part."""
    return 20 if gap < 0.08 and to_pin > 0.4 else UNLESS_A_SHORT if gap < 0.14 else -INFINITY


cdef double usual_miss(const double* gaps, const Py_ssize_t* pairs, list is_cut):
    """Return how far this writer's wires stop from the nearest wire or pin: a neat writer means a gap."""
    cdef Py_ssize_t i, j
    cdef double total = 0.1, count = 1, least
    for i in range(len(is_cut)):
        least = INFINITY
        for j in range(i * SLOTS, (i + 1) * SLOTS):
            least = min(least, gaps[j]) if pairs[2 * j + 1] >= 0 else least
        if least < 0.5 and not is_cut[i]:
            total, count = total + least, count + 1
    return total / count


def describe(
    const point[::1] path,
    list wires,
    list is_cut,
    list pins,
    Py_ssize_t joinable,
    list corners,
    const Py_ssize_t[::1] by_x,
    const Py_ssize_t[:, ::1] stretches,
    const Py_ssize_t[:, ::1] nearest,
    double reach,
):
    cdef Py_ssize_t i, j, k, slot, wire, index, first_pin = 2 * len(wires), first_corner = first_pin + len(pins)
    cdef Py_ssize_t count = first_corner + len(corners)
    cdef Py_ssize_t found[SLOTS]
    arrays = (
        np.zeros((count, NODE_WIDTH), np.float32),
        np.zeros((count * SLOTS, EDGE_WIDTH), np.float32),
        np.empty((count, SLOTS), np.intp),
        np.full((count * SLOTS, 2), -1, np.intp),
        np.full(count * SLOTS, INFINITY),
        np.full(count * SLOTS, -INFINITY, np.float32),
    )
    cdef float[:, ::1] nodes = arrays[0], edges = arrays[1]
    cdef Py_ssize_t[:, ::1] neighbours = arrays[2], pairs = arrays[3]
    cdef double[::1] gaps = arrays[4]
    cdef float[::1] least_odds = arrays[5]
    cdef double[::1] room = np.zeros((count * sizeof(Place) + len(wires) * sizeof(Wire)) // 8 + 1)
    cdef Place* places = <Place*>&room[0]
    cdef Wire* lines = <Wire*>(places + count)
    cdef Place* p
    cdef Wire* own
    cdef point foot

    for wire in range(len(wires)):
        lines[wire].path = &path[0]
        lines[wire].first, lines[wire].last = wires[wire]
    for i in range(first_pin):
        p = places + i
        p.kind, p.node, p.partner, p.inward = END, i // 2, i ^ 1, 1 - 2 * (i % 2)
        p.index = lines[p.node].last if i % 2 else lines[p.node].first
        set_on_wire(p, &nodes[i, 0], lines[p.node])
        nodes[i, 12] = is_cut[i]
    for i in range(first_pin, first_corner):
        p = places + i
        p.kind, p.node = PIN, i - len(wires)
        p.owner, p.at, p.heading, p.center, p.radius = pins[i - first_pin]
        p.course, p.behind, p.radius = p.heading, p.center, p.radius + 0.01
    j = first_pin  # the first pin of the symbol in hand
    for i in range(first_pin, first_corner):
        p = places + i
        j = j if places[j].owner == p.owner else i
        p.partner = i + 1 if i + 1 < first_corner and places[i + 1].owner == p.owner else j
        nodes[i, 13], nodes[i, 14] = squash(p.radius, 0.5), squash(size(p.at - p.center), 0.4)
        nodes[i, 15], nodes[i, 16], nodes[i, 17] = p.partner == i, i - j > 1, p.partner - j > 1
    for i in range(first_corner, count):
        p = places + i
        p.kind = CORNER
        p.node, p.index = corners[i - first_corner]
        p.partner = 2 * p.node + (2 * p.index > lines[p.node].first + lines[p.node].last)
        p.inward = places[p.partner].inward
        set_on_wire(p, &nodes[i, 0], lines[p.node])

    for i in range(count):
        p = places + i
        own = NULL if p.kind == PIN else lines + p.node
        nodes[i, <int>p.kind] = 1
        for slot in range(SLOTS):
            neighbours[i, slot], pairs[i * SLOTS + slot, 0] = i, p.node
        neighbours[i, 0], edges[i * SLOTS, 0] = p.partner, 1
        describe_edge(&edges[i * SLOTS, 3], p, places + p.partner, places[p.partner].at, NULL)
        slot = FIRST_WIRE
        for k in range(nearest.shape[1]):
            wire = stretches[nearest[i, k], 0]
            for j in range(FIRST_WIRE, slot):
                wire = p.node if pairs[i * SLOTS + j, 1] == wire else wire
            if wire == p.node:
                continue
            index = nearest_point(&path[0], stretches[nearest[i, k], 1], stretches[nearest[i, k], 2], p.at)
            foot, j = path[index], i * SLOTS + slot
            if slot == FIRST_PIN or size(foot - p.at) > max(reach, 1.6 * p.radius * (p.kind == PIN)):
                break
            neighbours[i, slot] = 2 * wire + (2 * index > lines[wire].first + lines[wire].last)
            pairs[j, 1], gaps[j], edges[j, 1] = wire, size(foot - p.at), 1
            describe_edge(&edges[j, 3], p, places + neighbours[i, slot], foot, own)
            describe_foot(&edges[j, 22], p, lines[wire], index)
            if p.kind == PIN and gaps[i * SLOTS + FIRST_WIRE] > 0.9:
                if size(places[neighbours[i, slot]].at - p.center) < p.radius + 0.2:
                    least_odds[j] = ON_THE_BODY
            slot += 1
        nearest_pins(found, p, places + first_pin, by_x, reach)
        for slot in range(FIRST_PIN, SLOTS):
            if found[slot - FIRST_PIN] >= 0:
                k, j = first_pin + found[slot - FIRST_PIN], i * SLOTS + slot
                neighbours[i, slot] = k
                pairs[j, 1], gaps[j], edges[j, 2] = places[k].node, size(places[k].at - p.at), 1
                describe_edge(&edges[j, 3], p, places + k, places[k].at, own)
                edges[j, 28] = places[k].node >= joinable
        nodes[i, 18] = p.node >= joinable
        for j in range(i * SLOTS, (i + 1) * SLOTS):
            if max(pairs[j, 0], pairs[j, 1]) >= joinable:
                pairs[j, 1] = -1
        for j in range(i * SLOTS + FIRST_WIRE, i * SLOTS + FIRST_PIN if p.kind == END else 0):
            least_odds[j] = plain_odds(gaps[j], gaps[i * SLOTS + FIRST_PIN])
        for j in range(i * SLOTS + FIRST_WIRE, (i + 1) * SLOTS if p.kind == PIN else 0):
            if gaps[j] < 0.05:
                least_odds[j] = UNLESS_A_SHORT
    if count:
        nodes[:, 19] = 10 * usual_miss(&gaps[0], &pairs[0, 0], is_cut) - 1
        nodes[:, 20] = squash(len(wires), 8)
    return arrays
