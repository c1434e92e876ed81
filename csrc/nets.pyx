"""Disjoint sets of wires and pins that know which symbols they touch."""

import numpy as np


cdef inline Py_ssize_t find(Py_ssize_t* parent, Py_ssize_t node) noexcept nogil:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


def join(
    Py_ssize_t wires,
    list symbol_of_pin,
    const Py_ssize_t[:, ::1] pairs,
    const float[::1] odds,
    const Py_ssize_t[::1] order,
    double to_short,
    double to_rescue,
    double doubt,
):
    cdef Py_ssize_t count = wires + len(symbol_of_pin), k, row, a, b
    cdef Py_ssize_t[::1] parents = np.arange(count + 1)
    cdef Py_ssize_t* parent = &parents[0]
    cdef list symbols = [set() for _ in range(wires)] + [{symbol} for symbol in symbol_of_pin]
    cdef dict calls = {}
    cdef set more, fewer
    cdef double margin
    for k in range(order.shape[0]):
        row = order[k]
        a, b = find(parent, pairs[row, 0]), find(parent, pairs[row, 1])
        if a == b:
            continue
        if len(<set>symbols[a]) < len(<set>symbols[b]):
            a, b = b, a
        more, fewer, margin = symbols[a], symbols[b], odds[row]
        if fewer:
            margin -= to_short if not more.isdisjoint(fewer) else to_rescue if len(fewer) == 1 else 0
            if -doubt < margin < doubt:
                calls.setdefault((min(a, b), max(a, b)), (pairs[row, 0], pairs[row, 1], margin > 0))
        if margin > 0:
            parent[b] = a
            more |= fewer
    return [find(parent, k) for k in range(count)], list(calls.values())
