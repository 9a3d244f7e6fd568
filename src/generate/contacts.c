#include "generate/contacts.h"

#include "kernels/random.h"

#include <math.h>

typedef struct {
    uint64_t *random;
    int64_t start;
    GArray *meetings;
} diary;

/* `phase` runs from 0 to 1 over the step. */
static void meet(diary *to, int64_t source, int64_t target, double phase)
{
    cevo_meeting meeting = {source, target, to->start + (int64_t)(phase * CEVO_STEP_SECONDS)};
    g_array_append_val(to->meetings, meeting);
}

static int64_t anyone(const diary *to, const cevo_circle *of)
{
    return CEVO_ITEMS(int64_t, of->members)[cevo_below(to->random, of->members->len)];
}

/* Members take turns, so all are seen. Before a dissolution all fall quiet, and before a shrinking
 * the leavers do; before a split the halves drift apart; before growth contacts quicken. */
static void meet_inside(diary *to, const cevo_circle *circle, int64_t count)
{
    const int64_t *members = CEVO_ITEMS(int64_t, circle->members);
    guint size = circle->members->len, cut = size - circle->moving;
    double omen = cevo_uniform(to->random); /* some fates give no warning */
    for (int64_t turn = 0; turn < count; turn++) {
        guint u = turn % size, v;
        double phase = cevo_uniform(to->random);
        bool apart = circle->fate == CEVO_SPLIT && cevo_uniform(to->random) < phase * omen;
        do v = cevo_below(to->random, size);
        while (v == u || (apart && (u < cut) != (v < cut)));
        if (circle->fate == CEVO_DISSOLVE || (circle->fate == CEVO_SHRINK && MAX(u, v) >= cut))
            phase = pow(phase, 1 + omen);
        if (circle->fate == CEVO_GROW) phase = pow(phase, 1 / (1 + omen / 2));
        meet(to, members[u], members[v], phase);
    }
}

/* Pareto's law with exponent 1.2, fixed for the node's life. */
static double sociability(const cevo_society *society, int64_t node)
{
    uint64_t key = cevo_key(society->settings->seed, node + 1);
    return pow(1 - cevo_uniform(&key), -1 / 1.2);
}

/* From a member chosen by sociability to anyone, which gives the degrees their heavy tail. */
static void meet_outside(diary *to, const cevo_society *society, int64_t count)
{
    const cevo_circle *circles = CEVO_ITEMS(cevo_circle, society->circles);
    g_autoptr(GArray) everyone = CEVO_LIST(int64_t);
    for (guint i = 0; i < society->circles->len; i++)
        g_array_append_vals(everyone, circles[i].members->data, circles[i].members->len);
    const int64_t *nodes = CEVO_ITEMS(int64_t, everyone);
    double total = 0, due = cevo_uniform(to->random);
    for (guint i = 0; i < everyone->len; i++) total += sociability(society, nodes[i]);
    for (guint i = 0; i < everyone->len; i++) {
        due += (double)count * sociability(society, nodes[i]) / total;
        for (int64_t left = (int64_t)due; left > 0; left--) {
            guint other = (i + 1 + cevo_below(to->random, everyone->len - 1)) % everyone->len;
            meet(to, nodes[i], nodes[other], cevo_uniform(to->random));
        }
        due -= floor(due);
    }
}

GArray *cevo_draw_meetings(cevo_society *society, int step, int64_t count)
{
    diary to = {&society->random, CEVO_FIRST_SECOND + (int64_t)step * CEVO_STEP_SECONDS,
                CEVO_LIST(cevo_meeting)};
    const cevo_circle *circles = CEVO_ITEMS(cevo_circle, society->circles);
    const cevo_circle *end = circles + society->circles->len;
    double members = 0, mixing = society->settings->mixing;
    for (const cevo_circle *circle = circles; circle < end; circle++)
        members += circle->members->len;
    for (const cevo_circle *circle = circles; circle < end; circle++) {
        guint size = circle->members->len;
        meet_inside(&to, circle, MAX(llround((double)count * (1 - mixing) * size / members), size));
        /* Before a merger the two circles begin to meet. */
        for (uint64_t left = circle->fate == CEVO_MERGE ? cevo_below(to.random, size / 3 + 1) : 0;
             left > 0; left--) {
            int64_t source = anyone(&to, circle), target = anyone(&to, &circles[circle->partner]);
            meet(&to, source, target, sqrt(cevo_uniform(to.random)));
        }
    }
    meet_outside(&to, society, llround((double)count * mixing));
    /* So that the data begin and end with the steps, and windows of 30 days fall on them. */
    CEVO_ITEMS(cevo_meeting, to.meetings)[0].time = to.start;
    CEVO_ITEMS(cevo_meeting, to.meetings)[1].time = to.start + CEVO_STEP_SECONDS - 1;
    return to.meetings;
}
