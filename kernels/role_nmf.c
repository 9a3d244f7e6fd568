#include "kernels/role_nmf.h"

#include "kernels/dispatch.h"
#include "kernels/random.h"

#include <math.h>

/* A row of X or of G, and a row of R, side by side in one vector when they fit. */
enum { LANES = 16 };
typedef float lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4)));
typedef int32_t lane_mask __attribute__((vector_size(sizeof(lanes))));

/* Keeps factors positive, as multiplicative updates cannot leave zero, and far above the subnormal
 * numbers, which are slow. */
static const float FLOOR = 1e-9F;

typedef struct {
    lanes x; /* by input */
    lanes r; /* by role */
} member;

CEVO_INLINE void update(lanes *factor, const lanes *numerator, const lanes *denominator)
{
    lanes next = *factor * *numerator / (*denominator + FLOOR * FLOOR);
    lane_mask low = next < FLOOR;
    lanes floor = (lanes){0} + FLOOR;
    *factor = (lanes)(((lane_mask)next & ~low) | ((lane_mask)floor & low));
}

/* G <- G (R'X) / (R'R G) */
CEVO_INLINE void update_profiles(const member *members, cevo_slot n, int roles, lanes *g)
{
    lanes rx[CEVO_MOST_ROLES], rr[CEVO_MOST_ROLES], rrg[CEVO_MOST_ROLES];
    for (int k = 0; k < roles; k++) rx[k] = rr[k] = rrg[k] = (lanes){0};
    for (const member *m = members; m < members + n; m++) {
        for (int k = 0; k < roles; k++) {
            float share = ((const float *)&m->r)[k];
            rx[k] += share * m->x;
            rr[k] += share * m->r;
        }
    }
    for (int k = 0; k < roles; k++)
        for (int l = 0; l < roles; l++) rrg[k] += rr[k][l] * g[l];
    for (int k = 0; k < roles; k++) update(&g[k], &rx[k], &rrg[k]);
}

/* R <- R (X G') / (R G G') */
CEVO_INLINE void update_shares(member *members, cevo_slot n, int roles, const lanes *g)
{
    lanes transposed[CEVO_ROLE_INPUTS], gg[CEVO_MOST_ROLES];
    for (int f = 0; f < CEVO_ROLE_INPUTS; f++) {
        transposed[f] = (lanes){0};
        for (int k = 0; k < roles; k++) transposed[f][k] = g[k][f];
    }
    for (int k = 0; k < roles; k++) {
        gg[k] = (lanes){0};
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++) gg[k] += g[k][f] * transposed[f];
    }
    for (member *m = members; m < members + n; m++) {
        lanes xg = {0}, rgg = {0};
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++) xg += ((const float *)&m->x)[f] * transposed[f];
        for (int k = 0; k < roles; k++) rgg += ((const float *)&m->r)[k] * gg[k];
        update(&m->r, &xg, &rgg);
    }
}

CEVO_INLINE void iterate(member *members, cevo_slot n, int roles, int iterations, lanes *g)
{
    for (int i = 0; i < iterations; i++) {
        update_profiles(members, n, roles, g);
        update_shares(members, n, roles, g);
    }
}

CEVO_CLONES static void factorise(member *members, cevo_slot n, int roles, int iterations, lanes *g)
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
    lanes g[CEVO_MOST_ROLES] = {{0}};
    for (int k = 0; k < roles; k++)
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++)
            g[k][f] = 0.01F + powf((float)cevo_uniform(&key), 3);
    g_autofree member *members = CEVO_NEW(member, n);
    for (cevo_slot i = 0; i < n; i++) {
        memcpy(&members[i].x, &x[i], sizeof *x);
        for (int k = 0; k < roles; k++)
            for (int f = 0; f < CEVO_ROLE_INPUTS; f++)
                members[i].r[k] += x[i].at[f] * g[k][f] + FLOOR;
    }
    factorise(members, n, roles, iterations, g);

    float length[CEVO_MOST_ROLES] = {0};
    for (int k = 0; k < roles; k++) {
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++) length[k] += g[k][f] * g[k][f];
        length[k] = sqrtf(length[k]);
    }
    double loss = 0;
    for (cevo_slot i = 0; i < n; i++) {
        lanes residual = members[i].x;
        role[i] = 0;
        for (int k = 0; k < roles; k++) {
            residual -= members[i].r[k] * g[k];
            if (members[i].r[k] * length[k] > members[i].r[role[i]] * length[role[i]])
                role[i] = (int8_t)k;
        }
        for (int f = 0; f < CEVO_ROLE_INPUTS; f++) loss += residual[f] * residual[f];
    }
    return loss;
}
