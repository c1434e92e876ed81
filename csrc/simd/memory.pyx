"""The recurrent half of a two-way LSTM layer. The gates are in the order input, forget, cell, output."""

import numpy as np

cdef enum:
    WIDTH = 96
    GATES = 4 * WIDTH


cdef inline float tanh(float x) noexcept nogil:
    """Lambert's continued fraction, within 1e-4. Unlike the C library's, it vectorises."""
    x = min(max(x, <float>-4.97), <float>4.97)
    cdef float s = x * x
    cdef float top = <float>135135 + s * (<float>17325 + s * (<float>378 + s))
    return x * top / (<float>135135 + s * (<float>62370 + s * (<float>3150 + s * <float>28)))


cdef inline float sigmoid(float x) noexcept nogil:
    return <float>0.5 + <float>0.5 * tanh(<float>0.5 * x)


cdef void step(
    const float* drive, const float* weights, float* state, float* cell, float* out
) noexcept nogil:
    cdef float gates[GATES]
    cdef const float* w
    cdef Py_ssize_t j, k
    for j in range(GATES):
        gates[j] = drive[j]
    for k in range(0, WIDTH, 4):
        w = weights + k * GATES
        for j in range(GATES):
            gates[j] += (state[k] * w[j] + state[k + 1] * w[GATES + j]) + (
                state[k + 2] * w[2 * GATES + j] + state[k + 3] * w[3 * GATES + j]
            )
    for j in range(WIDTH):
        cell[j] = sigmoid(gates[WIDTH + j]) * cell[j] + sigmoid(gates[j]) * tanh(gates[2 * WIDTH + j])
        state[j] = sigmoid(gates[3 * WIDTH + j]) * tanh(cell[j])
    for j in range(WIDTH):
        out[j] = state[j]


def recur(const float[:, ::1] drive, const float[:, :, ::1] weights):
    """Return the states of both directions, given what each frame's input adds to the gates of both."""
    shape = drive.shape[1], weights.shape[0], weights.shape[1], weights.shape[2]
    if shape != (2 * GATES, 2, WIDTH, GATES):
        raise ValueError("the layer does not fit this kernel")
    cdef Py_ssize_t frames = drive.shape[0], way, i, t
    cdef float state[WIDTH]
    cdef float cell[WIDTH]
    result = np.empty((frames, 2 * WIDTH), np.float32)
    cdef float[:, ::1] out = result
    with nogil:
        for way in range(2):
            for i in range(WIDTH):
                state[i] = cell[i] = 0
            for i in range(frames):
                t = frames - 1 - i if way else i
                step(&drive[t, way * GATES], &weights[way, 0, 0], state, cell, &out[t, way * WIDTH])
    return result
