/* Pairs and nodes as they looked at some moment of the timeline, and regressions of what followed
 * on that. Local. */
#pragma once

#include "features/timeline.h"

/* Contacts fade at three rates, so that a regression can find the memory that suits the network. */
enum { CEVO_FADINGS = 3 };

typedef struct {
    float youngest, oldest;           /* ages, from the vantage; 0 if it had no contact */
    float partners[CEVO_FADINGS];     /* each faded from its last contact */
    float new_partners[CEVO_FADINGS]; /* and from its first */
    float contacts;
    bool found_partner; /* in the step that followed */
} cevo_node_past;

typedef struct {
    const cevo_timeline *timeline;
    float age, memory; /* it sees contacts aged from `age` to `age + memory` */
    float fresh;       /* the next window would add this much of the step that followed */
    cevo_node_past *nodes;
} cevo_vantage;

cevo_vantage cevo_vantage_at(const cevo_timeline *timeline, float age, float memory, float fresh);
void cevo_vantage_clear(cevo_vantage *vantage);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_vantage, cevo_vantage_clear)

bool cevo_vantage_knows(const cevo_vantage *vantage, int64_t pair);

/* A pair's contacts in the step that followed. */
cevo_range cevo_vantage_sequel(const cevo_vantage *vantage, int64_t pair);

/* The regressions' inputs, the last of which is 1. False for what the vantage does not know. */
enum { CEVO_TRAITS = 14 };
bool cevo_pair_traits(const cevo_vantage *vantage, int64_t pair, float traits[CEVO_TRAITS]);
bool cevo_node_traits(const cevo_vantage *vantage, int64_t node, float traits[CEVO_TRAITS]);

/* Whether a pair met again, and whether a node found a new partner. */
void cevo_fit_pairs(const cevo_vantage *vantages, int count, double weights[CEVO_TRAITS]);
void cevo_fit_nodes(const cevo_vantage *vantages, int count, double weights[CEVO_TRAITS]);

/* The log odds. */
double cevo_margin(const double weights[CEVO_TRAITS], const float traits[CEVO_TRAITS]);
