"""The convolutions of the small network that looks at one symbol's feature images."""

cimport numpy as cnp
from libc.stdlib cimport calloc, free

cnp.import_array()

cdef extern from *:
    """
    /* Four pixels by 32 channels, as separate arrays so that compilers keep the sums in registers. */
    static void fs_convolve_block(const float *in[4], const float *weights, const float *bias,
                                  int rows, int span, int stride, float *out[4]) {
        float a[32], b[32], c[32], d[32];
        for (int k = 0; k < 32; k++) a[k] = b[k] = c[k] = d[k] = bias[k];
        for (int row = 0; row < rows; row++) {
            const float *p = in[0] + row * stride, *q = in[1] + row * stride;
            const float *r = in[2] + row * stride, *s = in[3] + row * stride;
            for (int i = 0; i < span; i++, weights += 32) {
                #pragma GCC unroll 8
                for (int k = 0; k < 32; k++) {
                    a[k] += p[i] * weights[k];
                    b[k] += q[i] * weights[k];
                    c[k] += r[i] * weights[k];
                    d[k] += s[i] * weights[k];
                }
            }
        }
        for (int k = 0; k < 32; k++) out[0][k] = a[k] > 0 ? a[k] : 0;
        for (int k = 0; k < 32; k++) out[1][k] = b[k] > 0 ? b[k] : 0;
        for (int k = 0; k < 32; k++) out[2][k] = c[k] > 0 ? c[k] : 0;
        for (int k = 0; k < 32; k++) out[3][k] = d[k] > 0 ? d[k] : 0;
    }
    """
    void fs_convolve_block(const float**, const float*, const float*, int, int, int, float**) nogil

cdef enum:
    SIDE = 24
    IMAGES = 5
    BLOCK = 32
    MOST_LAYERS = 8


cdef struct Layer:
    # Cells are laid out by row, column and channel, inside a blank border of one cell.
    const float* weights  # by block of outputs, kernel row, kernel column, input, output
    const float* bias
    float* cells
    int kernel, step, side, inputs, outputs


cdef void convolve(const Layer* layer, float* out, int side, int border) noexcept nogil:
    cdef const float* sources[4]
    cdef float* targets[4]
    cdef int block, first, k, pixel, span = layer.kernel * layer.inputs, stride = (layer.side + 2) * layer.inputs
    for block in range(layer.outputs // BLOCK):
        for first in range(0, side * side, 4):
            for k in range(4):
                pixel = min(first + k, side * side - 1)
                sources[k] = layer.cells + layer.step * (pixel // side * stride + pixel % side * layer.inputs)
                targets[k] = out + block * BLOCK + layer.outputs * (
                    (pixel // side + border) * (side + 2 * border) + pixel % side + border
                )
            fs_convolve_block(
                sources, layer.weights + block * BLOCK * layer.kernel * span, layer.bias + block * BLOCK,
                layer.kernel, span, stride, targets,
            )


def run(cnp.ndarray images, list layers):
    """Pass (n, 2880) images through layers of (weights, bias, step), each followed by a ReLU."""
    cdef Layer stack[MOST_LAYERS]
    cdef cnp.ndarray weights, bias
    cdef int k, step, count = min(len(layers), MOST_LAYERS), side = SIDE, channels = IMAGES, size = 0
    cdef Py_ssize_t n, y, x
    for k in range(count):
        weights, bias, step = layers[k]
        stack[k] = Layer(
            <const float*>cnp.PyArray_DATA(weights), <const float*>cnp.PyArray_DATA(bias), NULL,
            weights.shape[1], step, side, channels, weights.shape[0] * BLOCK,
        )
        size += (side + 2) * (side + 2) * channels
        side, channels = (side + 2 - stack[k].kernel) // step + 1, stack[k].outputs

    cdef cnp.npy_intp[2] shape = [images.shape[0], side * side * channels]
    cdef cnp.ndarray result = cnp.PyArray_EMPTY(2, shape, cnp.NPY_FLOAT32, 0)
    cdef float* out = <float*>cnp.PyArray_DATA(result)
    cdef const float* image = <const float*>cnp.PyArray_DATA(images)
    cdef float* cells = <float*>calloc(size, sizeof(float))
    if cells == NULL:
        raise MemoryError
    with nogil:
        size = 0
        for k in range(count):
            stack[k].cells = cells + size
            size += (stack[k].side + 2) * (stack[k].side + 2) * stack[k].inputs
        for n in range(shape[0]):
            for k in range(IMAGES):
                for y in range(SIDE):
                    for x in range(SIDE):
                        cells[((y + 1) * (SIDE + 2) + x + 1) * IMAGES + k] = image[x]
                    image += SIDE
            for k in range(count - 1):
                convolve(&stack[k], stack[k + 1].cells, stack[k + 1].side, 1)
            convolve(&stack[count - 1], out + n * shape[1], side, 0)
    free(cells)
    return result
