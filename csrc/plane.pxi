# Points and directions of the plane as complex numbers.

from libc.math cimport INFINITY, fabs, sqrt

ctypedef double complex point


cdef inline double size(point z) noexcept nogil:
    return sqrt(z.real * z.real + z.imag * z.imag)


cdef inline point direction(point z) noexcept nogil:
    return z * (1 / (size(z) + 1e-9))


cdef inline point seen_from(point heading, point z) noexcept nogil:
    return z * heading.conjugate()


cdef inline float squash(double value, double scale) noexcept nogil:
    return 2 * value / (fabs(value) + scale)


cdef inline Py_ssize_t nearest_point(const point* path, Py_ssize_t first, Py_ssize_t last, point to) noexcept nogil:
    cdef Py_ssize_t k, best = first
    cdef double squared, least = INFINITY
    for k in range(first, last + 1):
        squared = (path[k].real - to.real) ** 2 + (path[k].imag - to.imag) ** 2
        if squared < least:
            least, best = squared, k
    return best
