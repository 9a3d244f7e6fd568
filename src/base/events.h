/* What can happen to a community from one snapshot to the next. */
#pragma once

#include <stdint.h>

/* The first six are forecast. Forming is an event of the later community. */
typedef enum {
    CEVO_CONTINUE,
    CEVO_DISSOLVE,
    CEVO_GROW,
    CEVO_MERGE,
    CEVO_SHRINK,
    CEVO_SPLIT,
    CEVO_FORM,
} cevo_event;

enum { CEVO_EVENTS = CEVO_FORM };

/* A bit for each cevo_event. */
typedef uint8_t cevo_event_set;

static inline const char *cevo_event_name(cevo_event event)
{
    static const char *const names[] = {"continue", "dissolve", "grow", "merge",
                                        "shrink",   "split",    "form"};
    return names[event];
}
