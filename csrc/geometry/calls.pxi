# What every call from Python needs: its arrays, scratch memory, and the GIL let go.

cdef extern from "Python.h":
    # `with nogil` cannot be switched at run time. Nothing between these two may touch a Python object.
    ctypedef struct PyThreadState
    PyThreadState* PyEval_SaveThread()
    void PyEval_RestoreThread(PyThreadState* state)

cdef enum:
    LONG_CALL = 4096  # about the points, or pairs of them, past which letting go of the GIL pays

cdef struct Call:
    void* memory
    PyThreadState* thread


cdef inline double* begin(Call* call, Py_ssize_t doubles, Py_ssize_t effort) except NULL:
    """Return scratch memory that starts a cache line, and let go of the GIL if the call is long."""
    call.memory = malloc((doubles + 8) * sizeof(double))
    if not call.memory:
        raise MemoryError
    call.thread = PyEval_SaveThread() if effort > LONG_CALL else NULL
    return <double*>((<size_t>call.memory + 63) & ~<size_t>63)


cdef inline void resume(Call* call) noexcept:
    if call.thread:
        PyEval_RestoreThread(call.thread)
        call.thread = NULL


cdef inline void end(Call* call) noexcept:
    free(call.memory)
    resume(call)


cdef inline cnp.ndarray as_points(object points, str name, Py_ssize_t widest=2, Py_ssize_t fewest=1):
    """Return `points` itself if the kernels can read it as it is, else a checked copy."""
    cdef cnp.ndarray array = <cnp.ndarray>points
    if (
        cnp.PyArray_CheckExact(points)
        and cnp.PyArray_TYPE(array) == cnp.NPY_DOUBLE
        and cnp.PyArray_NDIM(array) == 2
        and 2 <= cnp.PyArray_DIM(array, 1) <= widest
        and cnp.PyArray_DIM(array, 0) >= fewest
    ):
        if cnp.PyArray_ISCARRAY_RO(array):
            return array
        return cnp.PyArray_FROM_OTF(points, cnp.NPY_DOUBLE, cnp.NPY_ARRAY_IN_ARRAY)
    return checks.as_points(points, name, widest, fewest)


cdef inline double* doubles_of(cnp.ndarray array) noexcept:
    return <double*>cnp.PyArray_DATA(array)


cdef inline Py_ssize_t* indices_of(cnp.ndarray array) noexcept:
    return <Py_ssize_t*>cnp.PyArray_DATA(array)


cdef inline Py_ssize_t rows_of(cnp.ndarray array) noexcept:
    return cnp.PyArray_DIM(array, 0)


cdef cnp.ndarray new_array(int kind, Py_ssize_t rows, Py_ssize_t columns=0):
    cdef cnp.npy_intp shape[2]
    shape[0], shape[1] = rows, columns
    return cnp.PyArray_SimpleNew(2 if columns else 1, shape, kind)


cdef cnp.ndarray new_pair(double x, double y):
    cdef cnp.ndarray pair = new_array(cnp.NPY_DOUBLE, 2)
    doubles_of(pair)[0], doubles_of(pair)[1] = x, y
    return pair


cdef cnp.ndarray as_offsets(object offsets, Py_ssize_t points, Py_ssize_t fewest):
    """Return a checked copy, which no other thread can change while the kernel trusts it."""
    cdef cnp.ndarray array = checks.as_offsets(offsets)
    cdef const Py_ssize_t* at = indices_of(array)
    cdef Py_ssize_t i
    for i in range(rows_of(array)):
        if not (at[i - 1] + fewest if i else 0) <= at[i] <= points:
            checks.refuse_offset(array, i, points)
    return array


cdef inline double as_pixel(object pixel) except -1:
    return 0 if pixel is None else checks.as_positive(pixel, "pixel", MAX_MAGNITUDE)
