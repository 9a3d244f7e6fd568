/* The skip-gram step for SSE2 and NEON. */
#define LANES 4
#define LEVEL
#define STEP cevo_skipgram_4
#include "kernels/skipgram_step.h"
