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
