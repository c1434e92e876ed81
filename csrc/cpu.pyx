"""Which of the instruction sets in setup.py this processor runs."""

cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
    #define HAS(feature) __builtin_cpu_supports(feature)
    #else
    #define HAS(feature) 0
    #endif
    #define HAS_AVX2 (HAS("avx2") && HAS("fma"))
    #define HAS_AVX512 (HAS_AVX2 && HAS("avx512f") && HAS("avx512dq") && HAS("avx512vl") && HAS("avx512bw"))
    """
    bint HAS_AVX2, HAS_AVX512


def supported_levels():
    return ["portable"] + (["avx2"] if HAS_AVX2 else []) + (["avx512"] if HAS_AVX512 else [])
