/* Four doubles at a time, on any processor. */
#ifndef QUENCH_GIBBS_SIMD_H
#define QUENCH_GIBBS_SIMD_H

typedef double qn_double4 __attribute__((vector_size(32), aligned(8), may_alias));
typedef float qn_float4 __attribute__((vector_size(16), aligned(4), may_alias));

/* Neither version fuses multiplications, so both round alike. Clang exports the dispatcher even of
   a static function, which therefore needs the prefix qn_. */
#if defined(__x86_64__) && defined(__gnu_linux__) && !defined(__SANITIZE_THREAD__)
#define QN_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define QN_VECTORISED
#endif

#define QN_INLINE static inline __attribute__((always_inline))

#endif
