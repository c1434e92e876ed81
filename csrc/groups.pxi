# Groups of pieces of ink, as `fastsketch.symbols.idm.Batch` packs them.

cimport numpy as cnp

cnp.import_array()


cdef struct Group:
    const double* points
    Py_ssize_t width
    const Py_ssize_t* offsets
    const Py_ssize_t* pieces
    Py_ssize_t count


cdef struct Groups:
    Group all
    const Py_ssize_t* bounds
    const double* warps


cdef double[4] IDENTITY = [1, 0, 0, 1]


cdef inline double* optional(cnp.ndarray array):
    return NULL if array is None else <double*>cnp.PyArray_DATA(array)


cdef int read_groups(
    Groups* groups, cnp.ndarray points, cnp.ndarray offsets, cnp.ndarray members, cnp.ndarray bounds, cnp.ndarray warps
) except -1:
    cdef const Py_ssize_t* starts = <const Py_ssize_t*>cnp.PyArray_DATA(offsets)
    cdef const Py_ssize_t* pieces = <const Py_ssize_t*>cnp.PyArray_DATA(members)
    cdef Py_ssize_t i
    for i in range(offsets.shape[0]):
        if not (starts[i - 1] if i else 0) <= starts[i] <= points.shape[0]:
            raise ValueError("offsets must ascend within the points")
    for i in range(members.shape[0]):
        if not 0 <= pieces[i] < offsets.shape[0] - 1:
            raise ValueError(f"there is no piece {pieces[i]}")
    groups.all = Group(optional(points), points.shape[1], starts, pieces, members.shape[0])
    groups.bounds, groups.warps = <const Py_ssize_t*>cnp.PyArray_DATA(bounds), optional(warps)
    return 0


cdef inline const double* pick(const Groups* groups, Py_ssize_t index, Group* group) noexcept nogil:
    """Fill in one group, and return its warp."""
    group[0] = groups.all
    group.pieces += groups.bounds[index]
    group.count = groups.bounds[index + 1] - groups.bounds[index]
    if groups.warps == NULL:
        return IDENTITY
    return groups.warps + 4 * index
