#include "kernels/role_nmf.h"

#include "kernels/dispatch.h"
#include "kernels/random.h"

#include <math.h>

/* A row of any factor is two vectors. The second is skipped in rows of R with few roles. */
enum { LANES = 8, PARTS = 2 };
typedef float lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4)));
typedef union {
    lanes part[PARTS];
    float at[PARTS * LANES];
} row;

/* Keeps factors positive, as multiplicative updates cannot leave zero, and far above the subnormal
 * numbers, which are slow. */
static const float FLOOR = 1e-9F;

typedef struct {
    row x; /* by input */
    row r; /* by role */
} member;

/* Each role passes over the members, so they are taken as many at a time as the cache holds. */
enum { TILE = 192 };

CEVO_INLINE int parts_for(int roles)
{
    return roles > LANES ? PARTS : 1;
}

CEVO_INLINE void clear(row *sum, int parts)
{
    for (int p = 0; p < parts; p++) sum->part[p] = (lanes){0};
}

CEVO_INLINE void copy(row *to, const row *from, int parts)
{
    for (int p = 0; p < parts; p++) to->part[p] = from->part[p];
}

CEVO_INLINE void add(row *sum, float scale, const row *term, int parts)
{
    for (int p = 0; p < parts; p++) sum->part[p] += scale * term->part[p];
}

CEVO_INLINE void update(row *factor, const row *numerator, const row *denominator, int parts)
{
    for (int p = 0; p < parts; p++)
        factor->part[p] =
            factor->part[p] * numerator->part[p] / (denominator->part[p] + FLOOR * FLOOR) + FLOOR;
}

/* Adds to one role's rows of R'X and R'R. The copies stay in registers. */
CEVO_INLINE void add_members(const member *members, cevo_slot n, int role, row *rx, row *rr,
                             int parts)
{
    row by_input, by_role;
    copy(&by_input, rx, PARTS);
    copy(&by_role, rr, parts);
    for (const member *m = members; m < members + n; m++) {
        add(&by_input, m->r.at[role], &m->x, PARTS);
        add(&by_role, m->r.at[role], &m->r, parts);
    }
    copy(rx, &by_input, PARTS);
    copy(rr, &by_role, parts);
}

/* G <- G (R'X) / (R'R G) */
CEVO_INLINE void update_profiles(const member *members, cevo_slot n, int roles, row *g)
{
    row rx[CEVO_MOST_ROLES], rr[CEVO_MOST_ROLES], rrg[CEVO_MOST_ROLES];
    for (int k = 0; k < roles; k++) {
        clear(&rx[k], PARTS);
        clear(&rr[k], parts_for(roles));
    }
    for (cevo_slot first = 0; first < n; first += TILE)
        for (int k = 0; k < roles; k++)
            add_members(members + first, MIN(n - first, TILE), k, &rx[k], &rr[k], parts_for(roles));
    for (int k = 0; k < roles; k++) {
        clear(&rrg[k], PARTS);
        for (int l = 0; l < roles; l++) add(&rrg[k], rr[k].at[l], &g[l], PARTS);
    }
    for (int k = 0; k < roles; k++) update(&g[k], &rx[k], &rrg[k], PARTS);
}

/* R <- R (X G') / (R G G') */
CEVO_INLINE void update_shares(member *members, cevo_slot n, int roles, const row *g)
{
    int parts = parts_for(roles);
    row transposed[CEVO_ROLE_INPUTS], gg[CEVO_MOST_ROLES];
    for (int f = 0; f < CEVO_ROLE_INPUTS; f++) {
        clear(&transposed[f], parts);
        for (int k = 0; k < roles; k++) transposed[f].at[k] = g[k].at[f];
    }
    for (int k = 0; k < roles; k++) {
        clear(&gg[k], parts);
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++) add(&gg[k], g[k].at[f], &transposed[f], parts);
    }
    for (member *m = members; m < members + n; m++) {
        row xg, rgg;
        clear(&xg, parts);
        clear(&rgg, parts);
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++) add(&xg, m->x.at[f], &transposed[f], parts);
        for (int k = 0; k < roles; k++) add(&rgg, m->r.at[k], &gg[k], parts);
        update(&m->r, &xg, &rgg, parts);
    }
}

CEVO_INLINE void iterate(member *members, cevo_slot n, int roles, int iterations, row *g)
{
    for (int i = 0; i < iterations; i++) {
        update_profiles(members, n, roles, g);
        update_shares(members, n, roles, g);
    }
}

CEVO_CLONES static void factorise(member *members, cevo_slot n, int roles, int iterations, row *g)
{
    if (roles == 5) /* the default, unrolled */
        iterate(members, n, 5, iterations, g);
    else
        iterate(members, n, roles, iterations, g);
}

double cevo_role_nmf(const cevo_role_input *x, cevo_slot n, int roles, int iterations, uint64_t key,
                     int8_t *role)
{
    /* R starts as X G', so that it depends on what a member is like and not on its position. */
    row g[CEVO_MOST_ROLES] = {0};
    for (int k = 0; k < roles; k++)
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++)
            g[k].at[f] = 0.01F + powf((float)cevo_uniform(&key), 3);
    g_autofree member *members = CEVO_NEW(member, n);
    for (cevo_slot i = 0; i < n; i++) {
        memcpy(&members[i].x, &x[i], sizeof *x);
        for (int k = 0; k < roles; k++)
            for (int f = 0; f < CEVO_ROLE_INPUTS; f++)
                members[i].r.at[k] += x[i].at[f] * g[k].at[f] + FLOOR;
    }
    factorise(members, n, roles, iterations, g);

    float length[CEVO_MOST_ROLES] = {0};
    for (int k = 0; k < roles; k++) {
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++) length[k] += g[k].at[f] * g[k].at[f];
        length[k] = sqrtf(length[k]);
    }
    double loss = 0;
    for (cevo_slot i = 0; i < n; i++) {
        row residual = members[i].x;
        role[i] = 0;
        for (int k = 0; k < roles; k++) {
            add(&residual, -members[i].r.at[k], &g[k], PARTS);
            if (members[i].r.at[k] * length[k] > members[i].r.at[role[i]] * length[role[i]])
                role[i] = (int8_t)k;
        }
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++) loss += residual.at[f] * residual.at[f];
    }
    return loss;
}
