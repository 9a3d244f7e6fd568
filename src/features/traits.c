#include "features/traits.h"

#include "features/logistic_solver.h"

#include <math.h>

enum { MOST_ROWS = 20000 };

static cevo_range remembered(const cevo_vantage *vantage, int64_t pair)
{
    return cevo_contacts_aged(vantage->timeline, pair, vantage->age,
                              vantage->age + vantage->memory);
}

bool cevo_vantage_knows(const cevo_vantage *vantage, int64_t pair)
{
    cevo_range contacts = remembered(vantage, pair);
    return contacts.first < contacts.end;
}

cevo_range cevo_vantage_sequel(const cevo_vantage *vantage, int64_t pair)
{
    return cevo_contacts_aged(vantage->timeline, pair, vantage->age - 1,
                              vantage->age - 1 + vantage->fresh);
}

static void add_faded(float sums[CEVO_FADINGS], float age)
{
    /* Over four steps, one step, and a quarter of one: each is the fourth power of the last. */
    float faded = expf(-fminf(age / 4, 4));
    for (int f = CEVO_FADINGS - 1; f >= 0; f--) {
        sums[f] += faded;
        faded *= faded * faded * faded;
    }
}

cevo_vantage cevo_vantage_at(const cevo_timeline *timeline, float age, float memory, float fresh)
{
    cevo_vantage vantage = {timeline, age, memory, fresh,
                            CEVO_NEW(cevo_node_past, timeline->graph.n)};
    for (int64_t p = 0; p < timeline->pair_count; p++) {
        cevo_node_past *ends[] = {&vantage.nodes[timeline->pairs[p].u],
                                  &vantage.nodes[timeline->pairs[p].v]};
        cevo_range contacts = remembered(&vantage, p);
        if (contacts.first == contacts.end) {
            contacts = cevo_vantage_sequel(&vantage, p);
            if (contacts.first < contacts.end)
                ends[0]->found_partner = ends[1]->found_partner = true;
            continue;
        }
        float youngest = timeline->ages[contacts.first] - age,
              oldest = timeline->ages[contacts.end - 1] - age;
        float since_last[CEVO_FADINGS] = {0}, since_first[CEVO_FADINGS] = {0};
        add_faded(since_last, youngest);
        add_faded(since_first, oldest);
        for (int end = 0; end < 2; end++) {
            cevo_node_past *node = ends[end];
            node->youngest = node->contacts > 0 ? MIN(node->youngest, youngest) : youngest;
            node->oldest = MAX(node->oldest, oldest);
            node->contacts += (float)(contacts.end - contacts.first);
            for (int f = 0; f < CEVO_FADINGS; f++) {
                node->partners[f] += since_last[f];
                node->new_partners[f] += since_first[f];
            }
        }
    }
    return vantage;
}

void cevo_vantage_clear(cevo_vantage *vantage)
{
    g_clear_pointer(&vantage->nodes, g_free);
}

/* A logarithm that levels off near zero. */
static float damped(float value)
{
    return logf(value + 0.05F);
}

bool cevo_pair_traits(const cevo_vantage *vantage, int64_t pair, float traits[CEVO_TRAITS])
{
    const cevo_timeline *timeline = vantage->timeline;
    cevo_range contacts = remembered(vantage, pair);
    if (contacts.first == contacts.end) return false;
    /* A burst of contacts within a tenth of a step is one occasion. */
    float occasions[CEVO_FADINGS] = {0}, count = 0, previous = -1;
    for (int64_t i = contacts.first; i < contacts.end; i++) {
        float age = timeline->ages[i] - vantage->age;
        if (age < previous + 0.1F) continue;
        add_faded(occasions, previous = age);
        count++;
    }
    const cevo_node_past *u = &vantage->nodes[timeline->pairs[pair].u];
    const cevo_node_past *v = &vantage->nodes[timeline->pairs[pair].v];
    const float values[CEVO_TRAITS] = {damped(timeline->ages[contacts.first] - vantage->age),
                                       damped(timeline->ages[contacts.end - 1] - vantage->age),
                                       damped(occasions[0]),
                                       damped(occasions[1]),
                                       damped(occasions[2]),
                                       logf(count),
                                       logf((float)(contacts.end - contacts.first)),
                                       damped(MIN(u->partners[1], v->partners[1])),
                                       damped(MAX(u->partners[1], v->partners[1])),
                                       damped(MIN(u->partners[2], v->partners[2])),
                                       damped(MAX(u->partners[2], v->partners[2])),
                                       damped(MIN(u->partners[0], v->partners[0])),
                                       damped(MAX(u->youngest, v->youngest)),
                                       1};
    memcpy(traits, values, sizeof values);
    return true;
}

bool cevo_node_traits(const cevo_vantage *vantage, int64_t node, float traits[CEVO_TRAITS])
{
    const cevo_node_past *past = &vantage->nodes[node];
    if (past->contacts == 0) return false;
    float values[CEVO_TRAITS] = {damped(past->youngest), damped(past->oldest), logf(past->contacts),
                                 [CEVO_TRAITS - 1] = 1};
    for (int f = 0; f < CEVO_FADINGS; f++) {
        values[3 + 2 * f] = damped(past->partners[f]);
        values[4 + 2 * f] = damped(past->new_partners[f]);
    }
    memcpy(traits, values, sizeof values);
    return true;
}

static bool met_again(const cevo_vantage *vantage, int64_t pair)
{
    cevo_range contacts = cevo_vantage_sequel(vantage, pair);
    return contacts.first < contacts.end;
}

static bool found_partner(const cevo_vantage *vantage, int64_t node)
{
    return vantage->nodes[node].found_partner;
}

/* Slots are in random order, so taking every few items is a fair sample. */
static void fit(const cevo_vantage *vantages, int count, int64_t items,
                bool (*describe)(const cevo_vantage *, int64_t, float *),
                bool (*happened)(const cevo_vantage *, int64_t), double *weights)
{
    int64_t stride = count * items / MOST_ROWS + 1;
    g_autoptr(GArray) ones = CEVO_LIST(float), zeros = CEVO_LIST(float);
    /* One blank row of each class keeps the intercept finite. */
    float traits[CEVO_TRAITS] = {[CEVO_TRAITS - 1] = 1};
    g_array_append_vals(ones, traits, CEVO_TRAITS);
    g_array_append_vals(zeros, traits, CEVO_TRAITS);
    for (int v = 0; v < count; v++)
        for (int64_t item = v % stride; item < items; item += stride)
            if (describe(&vantages[v], item, traits))
                g_array_append_vals(happened(&vantages[v], item) ? ones : zeros, traits,
                                    CEVO_TRAITS);
    cevo_logistic_problem problem = {.ones = ones->len / CEVO_TRAITS, .penalty = 3};
    g_array_append_vals(ones, zeros->data, zeros->len);
    problem.x = (cevo_matrix){ones->len / CEVO_TRAITS, CEVO_TRAITS, CEVO_ITEMS(float, ones)};
    cevo_logistic_solve(&problem, weights);
}

void cevo_fit_pairs(const cevo_vantage *vantages, int count, double weights[CEVO_TRAITS])
{
    fit(vantages, count, vantages->timeline->pair_count, cevo_pair_traits, met_again, weights);
}

void cevo_fit_nodes(const cevo_vantage *vantages, int count, double weights[CEVO_TRAITS])
{
    fit(vantages, count, vantages->timeline->graph.n, cevo_node_traits, found_partner, weights);
}

double cevo_margin(const double weights[CEVO_TRAITS], const float traits[CEVO_TRAITS])
{
    double margin = 0;
    for (int t = 0; t < CEVO_TRAITS; t++) margin += weights[t] * traits[t];
    return margin;
}
