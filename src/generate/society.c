#include "generate/society.h"

#include "kernels/random.h"

#include <math.h>

enum { LEAST_SIZE = 5, PARTNER_SEARCH = 20 };

static cevo_circle *circle(const cevo_society *society, guint index)
{
    return CEVO_ITEMS(cevo_circle, society->circles) + index;
}

static void clear_circle(void *pointer)
{
    g_array_unref(((cevo_circle *)pointer)->members);
}

static GArray *new_circles(void)
{
    GArray *circles = CEVO_LIST(cevo_circle);
    g_array_set_clear_func(circles, clear_circle);
    return circles;
}

/* Returns its members, to add more to. */
static GArray *add_circle(cevo_society *society, const int64_t *members, guint count)
{
    cevo_circle born = {g_array_append_vals(CEVO_LIST(int64_t), members, count), CEVO_CONTINUE};
    g_array_append_val(society->circles, born);
    return born.members;
}

static void recruit(cevo_society *society, GArray *members, guint count)
{
    for (; count > 0; count--, society->next_node++)
        g_array_append_val(members, society->next_node);
}

/* Sizes follow a Pareto law, cut off at five times the typical size. */
static void replenish(cevo_society *society)
{
    int64_t members = 0;
    for (guint i = 0; i < society->circles->len; i++) members += circle(society, i)->members->len;
    while (members < society->population) {
        double scale = fmin(0.75 * pow(1 - cevo_uniform(&society->random), -0.4), 5);
        guint size = MAX((guint)(scale * society->settings->community_size), LEAST_SIZE);
        recruit(society, add_circle(society, NULL, 0), size);
        members += size;
    }
}

/* GED calls a union with a much smaller community growth, so partners are of like size. */
static void find_partner(cevo_society *society, guint index)
{
    cevo_circle *own = circle(society, index);
    for (guint i = index + 1; i < MIN(index + PARTNER_SEARCH, society->circles->len); i++) {
        cevo_circle *other = circle(society, i);
        double ratio = (double)other->members->len / own->members->len;
        if (other->fate != CEVO_CONTINUE || ratio < 0.7 || ratio > 1.4) continue;
        own->fate = other->fate = CEVO_MERGE;
        own->partner = (int)i;
        other->partner = (int)index;
        return;
    }
}

/* Small circles tend to grow and merge, and large ones to shrink and split. */
static void draw_fate(cevo_society *society, guint index)
{
    cevo_circle *own = circle(society, index);
    guint size = own->members->len;
    double largeness = (double)size / society->settings->community_size;
    const double weights[CEVO_EVENTS] = {
        [CEVO_DISSOLVE] = 1 / largeness,
        [CEVO_GROW] = 1 / largeness,
        [CEVO_MERGE] = 0.5 / largeness,
        [CEVO_SHRINK] = size > LEAST_SIZE + 1 ? largeness : 0,
        [CEVO_SPLIT] = size >= 2 * LEAST_SIZE ? largeness * largeness / 2 : 0};
    double total = 0;
    for (int event = 0; event < CEVO_EVENTS; event++) total += weights[event];
    double draw = total * cevo_uniform(&society->random);
    int fate = 0;
    while (fate < CEVO_EVENTS - 1 && (draw -= weights[fate]) >= 0) fate++;
    if (fate == CEVO_MERGE)
        find_partner(society, index);
    else
        own->fate = fate;
    own->moving = fate == CEVO_SPLIT ? size / 2 : MAX(size / 5, 2);
}

static void plan(cevo_society *society)
{
    replenish(society);
    for (guint i = 0; i < society->circles->len; i++)
        if (circle(society, i)->fate == CEVO_CONTINUE &&
            cevo_uniform(&society->random) < society->settings->event_rate)
            draw_fate(society, i);
}

cevo_society cevo_society_found(const cevo_settings *settings, int64_t population)
{
    cevo_society society = {settings, new_circles(), population, 0, cevo_key(settings->seed, 0)};
    plan(&society);
    return society;
}

void cevo_society_advance(cevo_society *society)
{
    g_autoptr(GArray) before = society->circles;
    society->circles = new_circles();
    const cevo_circle *all = CEVO_ITEMS(cevo_circle, before);
    for (const cevo_circle *old = all; old < all + before->len; old++) {
        if (old->fate == CEVO_DISSOLVE || (old->fate == CEVO_MERGE && all + old->partner < old))
            continue;
        const int64_t *members = CEVO_ITEMS(int64_t, old->members);
        bool loses = old->fate == CEVO_SHRINK || old->fate == CEVO_SPLIT;
        guint staying = old->members->len - (loses ? old->moving : 0);
        GArray *next = add_circle(society, members, staying);
        if (old->fate == CEVO_GROW) recruit(society, next, old->moving);
        if (old->fate == CEVO_SPLIT) add_circle(society, members + staying, old->moving);
        if (old->fate == CEVO_MERGE)
            g_array_append_vals(next, all[old->partner].members->data,
                                all[old->partner].members->len);
    }
    plan(society);
}

void cevo_society_clear(cevo_society *society)
{
    g_clear_pointer(&society->circles, g_array_unref);
}
