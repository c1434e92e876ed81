# Points and directions of the plane as complex numbers.

from libc.math cimport fabs, sqrt

ctypedef double complex point


cdef inline double size(point z) noexcept nogil:
    return sqrt(z.real * z.real + z.imag * z.imag)


cdef inline point direction(point z) noexcept nogil:
    return z * (1 / (size(z) + 1e-9))


cdef inline point seen_from(point heading, point z) noexcept nogil:
    return z * heading.conjugate()


cdef inline float squash(double value, double scale) noexcept nogil:
    return 2 * value / (fabs(value) + scale)
