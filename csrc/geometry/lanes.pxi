# Vectors of LANES doubles. Cython takes `vec` for a number, so arithmetic passes through to C.

cdef extern from "geometry/lanes.h" nogil:
    ctypedef double vec
    enum: LANES
    vec LANE_INDEX
    vec splat(double value)
    vec load(const double* start)
    void store(double* start, vec v)
    void unzip(const double* xy, vec* x, vec* y)  # LANES points
    void unzip_few(const double* xy, Py_ssize_t count, vec* x, vec* y)  # reads only `count` points
    void pack(double* start, vec v, unsigned bits)  # the chosen lanes first; may write all LANES
    double lane(vec v, int index)
    vec vmin(vec a, vec b)
    vec vmax(vec a, vec b)
    vec vsqrt(vec v)
    unsigned less(vec a, vec b)  # one bit a lane
    vec if_less(vec a, vec b, vec yes, vec no)
    double total(vec v)
    double least(vec v)
    double most(vec v)
    int count_bits(uint64_t bits)
    int first_bit(uint64_t bits)

cdef enum:
    ALL_LANES = (1 << LANES) - 1


cdef inline unsigned first_lanes(Py_ssize_t count) noexcept nogil:
    return (1u << min(count, <Py_ssize_t>LANES)) - 1


cdef inline int lane_of_most(vec v) noexcept nogil:
    return first_bit(~less(v, splat(most(v))))


cdef inline int lane_of_least(vec v) noexcept nogil:
    return first_bit(~less(splat(least(v)), v))


cdef inline Py_ssize_t padded(Py_ssize_t count) noexcept nogil:
    """Room for `count` doubles and a vector that starts at the last, in whole cache lines."""
    return (count + 15) & ~7
