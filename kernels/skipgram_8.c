/* The skip-gram step for AVX2. */
#define LANES 8
#define LEVEL CEVO_8_LANES
#define STEP cevo_skipgram_8
#include "kernels/skipgram_step.h"
