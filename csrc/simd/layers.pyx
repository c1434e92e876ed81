"""The layers of the graph network. Every output width is a multiple of TILE."""

import numpy as np

cimport numpy as cnp
from libc.math cimport sqrtf

cnp.import_array()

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
    typedef int lane_bits __attribute__((vector_size(4 * LANES)));
    #define POSITIVE(value) ((lanes)((lane_bits)(value) & ((value) > 0)))
    #else
    #undef LANES
    #define LANES 1
    typedef float lanes;
    #define POSITIVE(value) ((value) > 0 ? (value) : 0)
    #endif
    #define LOAD(at) (*(const lanes*)(at))
    #define STORE(at, value) (*(lanes*)(at) = (value))
    """
    ctypedef float lanes
    enum: LANES
    lanes LOAD(const float*) nogil
    void STORE(float*, lanes) nogil
    lanes POSITIVE(lanes) nogil

cdef enum:
    TILE = 48
    NARROW = 16  # outputs that are worked out when only a few are wanted
    MOST_NEIGHBOURS = 24
    BLOCK = 32  # nodes whose working rows stay in the cache


cdef struct Product:
    # out = start + x @ w, with no negative left if `relu`. Each `_step` is the distance between rows.
    const float* x
    const float* w
    const float* start
    float* out
    Py_ssize_t x_step, w_step, start_step, out_step, depth
    bint relu


cdef struct OneVector:
    lanes at[1]

cdef struct ThreeVectors:
    lanes at[3]

ctypedef fused Totals:
    OneVector
    ThreeVectors


cdef inline void multiply_tile(
    const Product* p, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t column, Totals* _
) noexcept nogil:
    """`rows` is a constant at each call, and the width is in the type, so the totals stay in registers."""
    cdef Totals totals[8]
    cdef Py_ssize_t k, r, v, vectors = sizeof(Totals) // sizeof(lanes), out_step = p.out_step
    cdef const float* x = p.x + row * p.x_step
    cdef const float* start = p.start + row * p.start_step + column
    cdef float* out = p.out + row * out_step + column
    cdef bint relu = p.relu
    for r in range(rows):
        for v in range(vectors):
            totals[r].at[v] = LOAD(start + r * p.start_step + v * LANES)
    for k in range(p.depth):
        for r in range(rows):
            for v in range(vectors):
                totals[r].at[v] += x[r * p.x_step + k] * LOAD(p.w + k * p.w_step + column + v * LANES)
    for r in range(rows):
        for v in range(vectors):
            STORE(out + r * out_step + v * LANES, POSITIVE(totals[r].at[v]) if relu else totals[r].at[v])


cdef inline void multiply_columns(const Product* p, Py_ssize_t rows, Py_ssize_t column, Totals* kind) noexcept nogil:
    """Take as many rows at once as the registers hold."""
    cdef Py_ssize_t i = 0
    while (LANES == 16 or Totals is OneVector) and i + 8 <= rows:
        multiply_tile(p, i, 8, column, kind)
        i += 8
    while i + 4 <= rows:
        multiply_tile(p, i, 4, column, kind)
        i += 4
    if rows - i == 3:
        multiply_tile(p, i, 3, column, kind)
    elif rows - i == 2:
        multiply_tile(p, i, 2, column, kind)
    elif rows - i == 1:
        multiply_tile(p, i, 1, column, kind)


cdef void multiply(Product p, Py_ssize_t rows, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t column = 0
    while column + 3 * LANES <= width:
        multiply_columns(&p, rows, column, <ThreeVectors*>NULL)
        column += 3 * LANES
    while column < width:
        multiply_columns(&p, rows, column, <OneVector*>NULL)
        column += LANES


cdef inline Product through(
    const float* x, Py_ssize_t x_step, Py_ssize_t depth, const float* layer, Py_ssize_t width, float* out, bint relu
) noexcept nogil:
    """A layer's biases are the row after its weights."""
    cdef Product p
    p.x, p.w, p.start, p.out = x, layer, layer + depth * width, out
    p.x_step, p.w_step, p.start_step, p.out_step = x_step, width, 0, width
    p.depth, p.relu = depth, relu
    return p


def dense(const float[:, ::1] x, const float[:, ::1] layer, bint relu=False, Py_ssize_t wanted=0):
    """Return a layer's outputs: all of them, or at least the first `wanted`."""
    cdef Py_ssize_t rows = x.shape[0], depth = x.shape[1], width = layer.shape[1], block
    if layer.shape[0] != depth + 1 or width % TILE or not 0 <= wanted <= width:
        raise ValueError("the layer does not fit its input")
    cdef cnp.npy_intp[2] shape = [rows, NARROW if 0 < wanted <= NARROW else width]
    cdef cnp.ndarray result = cnp.PyArray_EMPTY(2, shape, cnp.NPY_FLOAT32, 0)
    cdef Product p = through(&x[0, 0], depth, depth, &layer[0, 0], width, <float*>cnp.PyArray_DATA(result), relu)
    p.out_step = shape[1]
    with nogil:
        for block in range((rows + BLOCK - 1) // BLOCK):
            multiply(p, min(<Py_ssize_t>BLOCK, rows - block * BLOCK), p.out_step)
            p.x, p.out = p.x + BLOCK * depth, p.out + BLOCK * p.out_step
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
    cdef Product p = through(edges, TILE, TILE, weights, TILE, messages, True)
    p.start, p.start_step = messages, TILE
    for j in range(TILE // (3 * LANES)):
        multiply_columns(&p, degree, 3 * LANES * j, <ThreeVectors*>NULL)
    for j in range(TILE):
        total[j] = most[j] = 0
    for k in range(degree):
        for j in range(TILE):
            value = messages[k * TILE + j]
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
    cdef float* states
    cdef Product p
    with nogil:
        for step in range(to_ends.shape[0]):
            for block in range(blocks):
                first, count = block * BLOCK, min(<Py_ssize_t>BLOCK, n - block * BLOCK)
                for i in range(count):
                    normalise(&nodes[first + i, 0], width, heard + i * wide)
                p = through(heard, wide, width, &to_ends[step, 0, 0], 2 * TILE, ends + first * 2 * TILE, False)
                multiply(p, count, 2 * TILE)
            for block in range(blocks):
                first, count = block * BLOCK, min(<Py_ssize_t>BLOCK, n - block * BLOCK)
                for i in range(first, first + count):
                    normalise(&nodes[i, 0], width, heard + (i - first) * wide)
                    exchange(
                        &edges[i * degree, 0], &neighbours[i, 0], degree, &to_messages[step, 0, 0],
                        ends + i * 2 * TILE, ends, heard + (i - first) * wide + width,
                    )
                multiply(through(heard, wide, wide, &to_hidden[step, 0, 0], width, hidden, True), count, width)
                multiply(through(hidden, width, width, &to_updates[step, 0, 0], width, heard, False), count, width)
                states = &nodes[first, 0]
                for i in range(count * width):
                    states[i] += heard[i]
        for i in range(n):
            normalise(&nodes[i, 0], width, &nodes[i, 0])
