"""The layers of the graph network. Every output width is a multiple of TILE."""

import numpy as np

from libc.math cimport sqrtf

cdef extern from *:
    """
    #if defined(__AVX512F__)
    #define LANES 16
    #elif defined(__AVX2__)
    #define LANES 8
    #else
    #define LANES 4
    #endif
    #if defined(__GNUC__)
    typedef float lanes __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
    #else
    #undef LANES
    #define LANES 1
    typedef float lanes;
    #endif
    #define LOAD(at) (*(const lanes*)(at))
    #define STORE(at, value) (*(lanes*)(at) = (value))
    """
    ctypedef float lanes
    enum: LANES
    lanes LOAD(const float*) nogil
    void STORE(float*, lanes) nogil

cdef enum:
    TILE = 48
    ROWS = 4


cdef void multiply(
    const float* x, Py_ssize_t rows, Py_ssize_t depth, const float* w, Py_ssize_t width, float* out
) noexcept nogil:
    """Add x @ w to out, four rows by three vectors at a time, which fills the registers of AVX2."""
    cdef lanes total[ROWS][3]
    cdef const float* row[ROWS]
    cdef Py_ssize_t i = 0, j, k, r, v
    while i < rows:
        for r in range(ROWS):
            row[r] = x + min(i + r, rows - 1) * depth
        j = 0
        while j < width:
            for r in range(ROWS):
                for v in range(3):
                    total[r][v] = LOAD(out + min(i + r, rows - 1) * width + j + v * LANES)
            for k in range(depth):
                for r in range(ROWS):
                    for v in range(3):
                        total[r][v] += row[r][k] * LOAD(w + k * width + j + v * LANES)
            for r in range(ROWS):
                for v in range(3):
                    STORE(out + min(i + r, rows - 1) * width + j + v * LANES, total[r][v])
            j += 3 * LANES
        i += ROWS


def dense(const float[:, ::1] x, const float[:, ::1] layer, bint relu=False):
    cdef Py_ssize_t rows = x.shape[0], depth = x.shape[1], width = layer.shape[1], i, j
    if layer.shape[0] != depth + 1 or width % TILE:
        raise ValueError("the layer does not fit its input")
    result = np.empty((rows, width), np.float32)
    cdef float[:, ::1] view = result
    cdef float* out = &view[0, 0]
    cdef const float* bias = &layer[depth, 0]
    with nogil:
        for i in range(rows):
            for j in range(width):
                out[i * width + j] = bias[j]
        multiply(&x[0, 0], rows, depth, &layer[0, 0], width, out)
        if relu:
            for i in range(rows * width):
                out[i] = out[i] if out[i] > 0 else <float>0
    return result


def normalised(const float[:, ::1] x):
    cdef Py_ssize_t i, j, k, width = x.shape[1]
    cdef float squares[16]
    cdef float total
    result = np.empty((x.shape[0], width), np.float32)
    cdef float[:, ::1] out = result
    for i in range(x.shape[0]):
        total = 0
        for k in range(16):
            squares[k] = 0
        for j in range(width // 16):
            for k in range(16):
                squares[k] += x[i, 16 * j + k] * x[i, 16 * j + k]
        for k in range(16):
            total += squares[k]
        total = 1 / sqrtf(total / width + <float>1e-5)
        for j in range(width):
            out[i, j] = x[i, j] * total
    return result


def exchange(
    float[:, ::1] edges,
    const float[:, ::1] weights,
    const float[:, ::1] ends,
    const Py_ssize_t[:, ::1] neighbours,
    const float[:, ::1] nodes,
):
    cdef Py_ssize_t n = neighbours.shape[0], degree = neighbours.shape[1], width = nodes.shape[1], i, j, k
    cdef float messages[24 * TILE]
    cdef float total[TILE]
    cdef float most[TILE]
    cdef float* state
    cdef const float* other
    cdef float value
    if degree > 24 or edges.shape[1] != TILE:
        raise ValueError("the edge states do not fit this kernel")
    result = np.empty((n, width + 2 * TILE), np.float32)
    cdef float[:, ::1] out = result
    with nogil:
        for i in range(n):
            state = &edges[i * degree, 0]
            for k in range(degree):
                other = &ends[neighbours[i, k], TILE]
                for j in range(TILE):
                    messages[k * TILE + j] = ends[i, j] + other[j]
            multiply(state, degree, TILE, &weights[0, 0], TILE, messages)
            for j in range(TILE):
                total[j] = most[j] = 0
            for k in range(degree):
                for j in range(TILE):
                    value = messages[k * TILE + j]
                    value = value if value > 0 else <float>0
                    state[k * TILE + j] += value
                    total[j] += value
                    most[j] = value if value > most[j] else most[j]
            for j in range(width):
                out[i, j] = nodes[i, j]
            for j in range(TILE):
                out[i, width + j] = total[j] / degree
                out[i, width + TILE + j] = most[j]
    return result
