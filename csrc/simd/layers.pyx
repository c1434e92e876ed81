"""The layers of the graph network. Every output width is a multiple of TILE."""

import numpy as np

from libc.math cimport sqrtf
from libc.string cimport memset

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
    MOST_NEIGHBOURS = 24
    BLOCK = 32  # nodes whose working rows stay in the cache


cdef inline void multiply_rows(
    const float* x, Py_ssize_t step, Py_ssize_t count, Py_ssize_t depth, const float* w, Py_ssize_t width, float* out
) noexcept nogil:
    """`count` is a constant at each call, so the totals stay in registers."""
    cdef lanes total[8][3]
    cdef Py_ssize_t j = 0, k, r, v
    while j < width:
        for r in range(count):
            for v in range(3):
                total[r][v] = LOAD(out + r * width + j + v * LANES)
        for k in range(depth):
            for r in range(count):
                for v in range(3):
                    total[r][v] += x[r * step + k] * LOAD(w + k * width + j + v * LANES)
        for r in range(count):
            for v in range(3):
                STORE(out + r * width + j + v * LANES, total[r][v])
        j += 3 * LANES


cdef void multiply(
    const float* x, Py_ssize_t step, Py_ssize_t rows, Py_ssize_t depth, const float* w, Py_ssize_t width, float* out
) noexcept nogil:
    """Add x @ w to out. The rows of x are `step` apart, and as many are taken at once as the registers hold."""
    cdef Py_ssize_t i = 0
    while LANES == 16 and i + 8 <= rows:
        multiply_rows(x + i * step, step, 8, depth, w, width, out + i * width)
        i += 8
    while i + 4 <= rows:
        multiply_rows(x + i * step, step, 4, depth, w, width, out + i * width)
        i += 4
    if rows - i == 3:
        multiply_rows(x + i * step, step, 3, depth, w, width, out + i * width)
    elif rows - i == 2:
        multiply_rows(x + i * step, step, 2, depth, w, width, out + i * width)
    elif rows - i == 1:
        multiply_rows(x + i * step, step, 1, depth, w, width, out + i * width)


cdef void apply(
    const float* x, Py_ssize_t step, Py_ssize_t rows, Py_ssize_t depth, const float* layer, Py_ssize_t width,
    float* out, bint relu,
) noexcept nogil:
    """Add a layer's outputs to `out`. Its biases are the row after its weights."""
    cdef Py_ssize_t i, j
    for i in range(rows):
        for j in range(width):
            out[i * width + j] += layer[depth * width + j]
    multiply(x, step, rows, depth, layer, width, out)
    for i in range(rows * width if relu else 0):
        out[i] = out[i] if out[i] > 0 else <float>0


def dense(const float[:, ::1] x, const float[:, ::1] layer, bint relu=False):
    cdef Py_ssize_t rows = x.shape[0], depth = x.shape[1], width = layer.shape[1]
    if layer.shape[0] != depth + 1 or width % TILE:
        raise ValueError("the layer does not fit its input")
    result = np.zeros((rows, width), np.float32)
    cdef float[:, ::1] out = result
    with nogil:
        apply(&x[0, 0], depth, rows, depth, &layer[0, 0], width, &out[0, 0], relu)
    return result


cdef inline void normalise(const float* x, Py_ssize_t width, float* out) noexcept nogil:
    cdef Py_ssize_t j, k
    cdef float squares[16]
    cdef float total = 0
    for k in range(16):
        squares[k] = 0
    for j in range(width // 16):
        for k in range(16):
            squares[k] += x[16 * j + k] * x[16 * j + k]
    for k in range(16):
        total += squares[k]
    total = 1 / sqrtf(total / width + <float>1e-5)
    for j in range(width):
        out[j] = x[j] * total


cdef inline void exchange(
    float* edges, const Py_ssize_t* neighbours, Py_ssize_t degree, const float* weights, const float* own,
    const float* ends, float* heard,
) noexcept nogil:
    """Add one node's messages to its edges, and write their mean and their maximum."""
    cdef float messages[MOST_NEIGHBOURS * TILE]
    cdef float total[TILE]
    cdef float most[TILE]
    cdef const float* other
    cdef float value
    cdef Py_ssize_t j, k
    for k in range(degree):
        other = ends + (2 * neighbours[k] + 1) * TILE
        for j in range(TILE):
            messages[k * TILE + j] = own[j] + other[j]
    multiply(edges, TILE, degree, TILE, weights, TILE, messages)
    for j in range(TILE):
        total[j] = most[j] = 0
    for k in range(degree):
        for j in range(TILE):
            value = messages[k * TILE + j]
            value = value if value > 0 else <float>0
            edges[k * TILE + j] += value
            total[j] += value
            most[j] = value if value > most[j] else most[j]
    for j in range(TILE):
        heard[j], heard[TILE + j] = total[j] / degree, most[j]


def rounds(
    float[:, ::1] nodes,
    float[:, ::1] edges,
    const Py_ssize_t[:, ::1] neighbours,
    const float[:, :, ::1] to_ends,
    const float[:, :, ::1] to_messages,
    const float[:, :, ::1] to_hidden,
    const float[:, :, ::1] to_updates,
):
    """Update both states in place, and leave the nodes normalised. Each stack has a layer for each round."""
    cdef Py_ssize_t n = nodes.shape[0], width = nodes.shape[1], degree = neighbours.shape[1], i, step, first, count
    cdef Py_ssize_t wide = width + 2 * TILE, blocks = (n + BLOCK - 1) // BLOCK, block
    if degree > MOST_NEIGHBOURS or edges.shape[1] != TILE or to_hidden.shape[1] != wide + 1:
        raise ValueError("the states do not fit these layers")
    cdef float[::1] room = np.empty(n * 2 * TILE + BLOCK * (wide + width) + 15, np.float32)
    cdef float* heard = &room[0] + (64 - <size_t>&room[0] % 64) // 4 % 16  # starts a cache line
    cdef float* hidden = heard + BLOCK * wide
    cdef float* ends = hidden + BLOCK * width
    with nogil:
        for step in range(to_ends.shape[0]):
            memset(ends, 0, n * 2 * TILE * sizeof(float))
            for block in range(blocks):
                first, count = block * BLOCK, min(<Py_ssize_t>BLOCK, n - block * BLOCK)
                for i in range(count):
                    normalise(&nodes[first + i, 0], width, heard + i * wide)
                apply(heard, wide, count, width, &to_ends[step, 0, 0], 2 * TILE, ends + first * 2 * TILE, False)
            for block in range(blocks):
                first, count = block * BLOCK, min(<Py_ssize_t>BLOCK, n - block * BLOCK)
                for i in range(first, first + count):
                    normalise(&nodes[i, 0], width, heard + (i - first) * wide)
                    exchange(
                        &edges[i * degree, 0], &neighbours[i, 0], degree, &to_messages[step, 0, 0],
                        ends + i * 2 * TILE, ends, heard + (i - first) * wide + width,
                    )
                memset(hidden, 0, count * width * sizeof(float))
                apply(heard, wide, count, wide, &to_hidden[step, 0, 0], width, hidden, True)
                apply(hidden, width, count, width, &to_updates[step, 0, 0], width, &nodes[first, 0], False)
        for i in range(n):
            normalise(&nodes[i, 0], width, &nodes[i, 0])
