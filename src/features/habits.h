/* What the recent past says about the next step's contacts. Local.
 *
 * The timeline is replayed as it stood one, two and three steps ago. Two logistic regressions learn
 * from what followed each time: whether a pair met again, and whether a node found a new partner.
 */
#pragma once

#include "features/timeline.h"

/* A first meeting in a replayed step, with its nodes given by their standing at the time: the rank,
 * from 0, of their chance of a new partner. Newcomers, who had none, count down from -1. */
typedef struct {
    int32_t guest, host; /* the host is the higher ranked, and a newcomer only if both are */
    /* The host was this many ties, 1 or 2, from someone whom the guest knew; 0 for a stranger. That
     * is the guest itself, or for a newcomer the host of the earlier precedent `via`. */
    int32_t hops, via;
    float weight;
} cevo_precedent;

typedef struct {
    GArray *precedents;
    int32_t newcomers;
} cevo_replay;

enum { CEVO_MOST_REPLAYS = 3, CEVO_UNLIKELY = -4 /* in log odds */ };

typedef struct {
    float *margins; /* the log odds that each of the timeline's pairs meets in the next step */
    float *weights; /* of such a meeting */
    int64_t *by_chance, likely_count; /* the pairs; first those that stay or are not unlikely */
    int32_t known;                    /* the nodes with a standing now */
    cevo_slot *ranking;               /* they, by rank */
    int32_t *ranks;                   /* by slot; negative for none */
    int replay_count;
    cevo_replay replays[CEVO_MOST_REPLAYS];
} cevo_habits;

/* `fresh` is the part of a step, at most 1, that the next window adds. */
cevo_habits cevo_habits_learn(const cevo_timeline *timeline, float fresh);

void cevo_habits_clear(cevo_habits *habits);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_habits, cevo_habits_clear)

/* The summed weight of some of the timeline's contacts. */
double cevo_weight_of(const cevo_timeline *timeline, cevo_range contacts);
