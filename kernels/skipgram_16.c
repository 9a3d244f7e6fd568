/* The skip-gram step for AVX-512. */
#define LANES 16
#define LEVEL CEVO_16_LANES
#define STEP cevo_skipgram_16
#include "kernels/skipgram_step.h"
