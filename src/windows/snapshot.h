/* One window's graph. Every rank of its team holds all of it. */
#pragma once

#include "windows/windows.h"

typedef struct {
    int32_t index;
    cevo_window window;
    cevo_team team;

    cevo_node *nodes; /* by slot, ascending */
    cevo_graph graph;
    double *repeats; /* beside graph.neighbours: the contacts behind each edge */

    /* For features that look back. The batch owns the lists, which hold all contacts from `since`
     * to the window's end, and others too; the weights are NULL without a column of them. */
    double since;
    const GArray *contacts, *contact_weights;
    cevo_window next; /* only its bounds */

    cevo_groups communities; /* from the detect stage, tidied */
    double *importance;      /* from the track stage, beside communities.members */
} cevo_snapshot;

/* Local. Numbers the nodes in contacts, which may come in any order, and gives each contact its
 * pair of slots. Returns how many `nodes` there are; the caller frees them. */
cevo_slot cevo_assign_slots(const cevo_contact *contacts, size_t count, cevo_pair *pairs,
                            cevo_node **nodes);

/* Local. The contacts from `since` to the window's end, without self-loops, and their weights or
 * NULL. Their order depends on the ranks. Returns their number; the caller frees both. */
size_t cevo_snapshot_contacts(const cevo_snapshot *snapshot, double since, cevo_contact **contacts,
                              double **weights);

/* Local. Builds the nodes, graph and repeats from contacts in any order, without self-loops. */
void cevo_snapshot_build(cevo_snapshot *snapshot, const cevo_contact *contacts, size_t count);

/* Local. Gives a built snapshot's edges the sums of their contacts' weights, which do not depend on
 * the contacts' order. With NULL for the weights, each contact weighs 1. */
void cevo_snapshot_weigh(cevo_snapshot *snapshot, const cevo_contact *contacts,
                         const double *weights, size_t count);

/* Local. -1 for a node with no edge in the window. */
cevo_slot cevo_snapshot_slot(const cevo_snapshot *snapshot, cevo_node node);

static inline int64_t cevo_membership_count(const cevo_snapshot *snapshot)
{
    return snapshot->communities.offsets[snapshot->communities.count];
}

/* Loops over this rank's share of the communities. They fall in size, so taking turns is fair. */
#define CEVO_MY_COMMUNITIES(c, snapshot)                                         \
    for (int32_t c = (snapshot)->team.rank; (c) < (snapshot)->communities.count; \
         (c) += (snapshot)->team.size)

void cevo_snapshot_clear(cevo_snapshot *snapshot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cevo_snapshot, cevo_snapshot_clear)
