/* The edges of a generated network. Local. */
#pragma once

#include "generate/society.h"

/* A step is 30 days, from 2020-01-01. */
enum { CEVO_FIRST_SECOND = 1577836800, CEVO_STEP_SECONDS = 30 * 86400 };

/* The contacts of one member in one step, on average. */
enum { CEVO_CONTACTS_A_MEMBER = 6 };

typedef struct {
    int64_t source, target, time;
} cevo_meeting;

/* About `count` cevo_meeting for one step. They span the whole step, and each circle's foreshadow
 * its fate. The caller frees them. */
GArray *cevo_draw_meetings(cevo_society *society, int step, int64_t count);
