/* One build serves every CPU of its architecture: a hot loop is compiled for each vector level,
 * and the loader picks one. Arm has a single level. */
#pragma once

#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
#define CEVO_CLONES __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define CEVO_CLONES
#endif

/* For helpers of a cloned function, which must be compiled into each clone. */
#define CEVO_INLINE static inline __attribute__((always_inline))

/* A loop whose vectors must be as wide as the registers cannot be cloned. It is compiled once
 * under each of these attributes, and its caller picks by cevo_vector_lanes. */
#if defined(__x86_64__)
#define CEVO_16_LANES __attribute__((target("avx512f,avx512dq,avx512vl,fma")))
#define CEVO_8_LANES __attribute__((target("avx2,fma")))
#else
#define CEVO_16_LANES
#define CEVO_8_LANES
#endif

/* The floats in this CPU's widest register: 4, 8 or 16. */
static inline int cevo_vector_lanes(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) return 16;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return 8;
#endif
    return 4;
}
