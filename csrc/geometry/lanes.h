/* `vec` is LANES doubles, so that one Cython loop serves AVX-512, AVX2, SSE2, NEON and plain C. See lanes.pxi. */
#include <math.h>
#include <stddef.h>

#if (defined(__SSE2__) || defined(__AVX2__)) && defined(__GNUC__)
#include <immintrin.h>
#endif

#if defined(__AVX512F__) && defined(__GNUC__)
#define LANES 8
typedef __m512d vec;
#define WIDE(name) _mm512_##name##_pd
#define LANE_INDEX _mm512_setr_pd(0, 1, 2, 3, 4, 5, 6, 7)
#define less(a, b) _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ)
#define if_less(a, b, yes, no) _mm512_mask_blend_pd(less(a, b), no, yes)
#define pack(to, v, bits) _mm512_storeu_pd(to, _mm512_maskz_compress_pd(bits, v))
#define total _mm512_reduce_add_pd
#define least _mm512_reduce_min_pd
#define most _mm512_reduce_max_pd
static inline void unzip(const double *xy, vec *x, vec *y) {
    vec a = _mm512_loadu_pd(xy), b = _mm512_loadu_pd(xy + 8);
    *x = _mm512_permutex2var_pd(a, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), b);
    *y = _mm512_permutex2var_pd(a, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15), b);
}
static inline void unzip_few(const double *xy, ptrdiff_t count, vec *x, vec *y) {
    unsigned bits = (1u << 2 * count) - 1;
    vec a = _mm512_maskz_loadu_pd(bits, xy), b = _mm512_maskz_loadu_pd(bits >> 8, xy + 8);
    *x = _mm512_permutex2var_pd(a, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), b);
    *y = _mm512_permutex2var_pd(a, _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15), b);
}

#elif defined(__AVX2__) && defined(__GNUC__)
#define LANES 4
typedef __m256d vec;
#define WIDE(name) _mm256_##name##_pd
#define LANE_INDEX _mm256_setr_pd(0, 1, 2, 3)
#define less(a, b) _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ))
#define if_less(a, b, yes, no) _mm256_blendv_pd(no, yes, _mm256_cmp_pd(a, b, _CMP_LT_OQ))
#define FOLD(name, op) static inline double name(vec v) { \
    v = op(v, _mm256_permute2f128_pd(v, v, 1)); return op(v, _mm256_permute_pd(v, 5))[0]; }
FOLD(total, _mm256_add_pd) FOLD(least, _mm256_min_pd) FOLD(most, _mm256_max_pd)
static inline void pack(double *to, vec v, unsigned bits) {
    /* For each set of lanes, the halves of those lanes in order, one to a hex digit. */
    static const int orders[16] = {0, 0x10, 0x32, 0x3210, 0x54, 0x5410, 0x5432, 0x543210,
        0x76, 0x7610, 0x7632, 0x763210, 0x7654, 0x765410, 0x765432, 0x76543210};
    __m256i order = _mm256_srlv_epi32(
        _mm256_set1_epi32(orders[bits & 15]), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    _mm256_storeu_pd(to, (vec)_mm256_permutevar8x32_ps((__m256)v, order));
}
static inline void unzip(const double *xy, vec *x, vec *y) {
    vec a = _mm256_loadu2_m128d(xy + 4, xy), b = _mm256_loadu2_m128d(xy + 6, xy + 2);
    *x = _mm256_unpacklo_pd(a, b), *y = _mm256_unpackhi_pd(a, b);
}
static inline void unzip_few(const double *xy, ptrdiff_t count, vec *x, vec *y) {
    const double *second = xy + 2 * (count > 1), *last = xy + 2 * (count - 1);
    *x = _mm256_setr_pd(xy[0], second[0], last[0], 0), *y = _mm256_setr_pd(xy[1], second[1], last[1], 0);
}

#elif defined(__SSE2__) && defined(__GNUC__)
#define LANES 2
typedef __m128d vec;
#define WIDE(name) _mm_##name##_pd
#define less(a, b) _mm_movemask_pd(_mm_cmplt_pd(a, b))

#elif defined(__aarch64__) && defined(__GNUC__)
#include <arm_neon.h>
#define LANES 2
typedef float64x2_t vec;
#define splat vdupq_n_f64
#define load vld1q_f64
#define store vst1q_f64
#define vsqrt vsqrtq_f64
#define less(a, b) ((unsigned)vaddvq_u64(vandq_u64(vcltq_f64(a, b), (uint64x2_t){1, 2})))
/* Not NEON's own minimum and maximum, which pass a NaN on where the others give `b`. */
static inline vec vmin(vec a, vec b) { return vbslq_f64(vcltq_f64(a, b), a, b); }
static inline vec vmax(vec a, vec b) { return vbslq_f64(vcgtq_f64(a, b), a, b); }

#else
#define LANES 1
typedef double vec;
#define LANE_INDEX 0.0
#define lane(v, i) ((void)(i), (v))
#define if_less(a, b, yes, no) ((a) < (b) ? (yes) : (no))
#define pack(to, v, bits) (*(to) = (v))
#define total(v) (v)
#define least(v) (v)
#define most(v) (v)
#define unzip(xy, x, y) (*(x) = (xy)[0], *(y) = (xy)[1])
#define unzip_few(xy, count, x, y) unzip(xy, x, y)
#define splat(value) ((double)(value))
#define load(from) (*(from))
#define store(to, v) (*(to) = (v))
#define vsqrt sqrt
static inline unsigned less(vec a, vec b) { return a < b; }
static inline vec vmin(vec a, vec b) { return a < b ? a : b; }
static inline vec vmax(vec a, vec b) { return a > b ? a : b; }
#endif

#if LANES == 2
#define LANE_INDEX ((vec){0, 1})
static inline vec if_less(vec a, vec b, vec yes, vec no) {
    __typeof__(a < b) chosen = a < b;
    return (vec)((chosen & (__typeof__(chosen))yes) | (~chosen & (__typeof__(chosen))no));
}
static inline void pack(double *to, vec v, unsigned bits) { to[0] = v[0], to[bits & 1] = v[1]; }
static inline double total(vec v) { return v[0] + v[1]; }
static inline double least(vec v) { return v[0] < v[1] ? v[0] : v[1]; }
static inline double most(vec v) { return v[0] > v[1] ? v[0] : v[1]; }
static inline void unzip(const double *xy, vec *x, vec *y) { *x = (vec){xy[0], xy[2]}, *y = (vec){xy[1], xy[3]}; }
#define unzip_few(xy, count, x, y) (*(x) = (vec){(xy)[0], 0}, *(y) = (vec){(xy)[1], 0})
#endif

#if LANES > 1
#define lane(v, i) ((v)[i])
#endif

#ifdef WIDE
#define splat WIDE(set1)
#define load WIDE(loadu)
#define store WIDE(storeu)
#define vsqrt WIDE(sqrt)
#define vmin WIDE(min)
#define vmax WIDE(max)
#endif

#if defined(__GNUC__) && (defined(__POPCNT__) || defined(__aarch64__))
#define count_bits __builtin_popcountll
#else
static inline int count_bits(unsigned long long bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}
#endif

#ifdef __GNUC__
#define first_bit __builtin_ctzll
#else
#define first_bit(bits) count_bits(((bits) & (0 - (bits))) - 1)
#endif
