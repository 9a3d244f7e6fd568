/* A population of planted communities that changes step by step. Local. */
#pragma once

#include "base/events.h"
#include "base/settings.h"
#include "kernels/arrays.h"

typedef struct {
    GArray *members; /* int64_t nodes */
    cevo_event fate; /* what happens to it after this step */
    int partner;     /* for a merge */
    guint moving;    /* the last members, who leave or split off, or the number who will join */
} cevo_circle;

typedef struct {
    const cevo_settings *settings;
    GArray *circles;
    int64_t population; /* that births and deaths keep it near */
    int64_t next_node;
    uint64_t random;
} cevo_society;

/* Both leave every circle with its fate. */
cevo_society cevo_society_found(const cevo_settings *settings, int64_t population);
void cevo_society_advance(cevo_society *society);

void cevo_society_clear(cevo_society *society);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_society, cevo_society_clear)
