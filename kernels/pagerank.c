#include "kernels/pagerank.h"

enum { MOST_STEPS = 200 };

/* With rank = D x the system is (D - damping A) x = 1 - damping, which is symmetric and positive
 * definite. Conjugate gradients need two steps on a star, where power iteration needs 170. */
void cevo_pagerank(const cevo_graph *graph, double damping, double *rank)
{
    cevo_slot n = graph->n;
    g_autofree double *work = CEVO_NEW(double, 4 * (size_t)n);
    double *strength = work, *residual = strength + n, *direction = residual + n;
    double *product = direction + n, error = 0;
    for (cevo_slot v = 0; v < n; v++) {
        strength[v] = cevo_degree(graph, v) ? cevo_strength(graph, v) : 1;
        rank[v] = 0;
        residual[v] = 1 - damping;
        direction[v] = residual[v] / strength[v];
        error += residual[v] * direction[v];
    }
    double enough = 1e-26 * error;
    for (int step = 0; step < MOST_STEPS && error > enough; step++) {
        double curvature = 0, previous = error;
        for (cevo_slot v = 0; v < n; v++) {
            double around = 0;
            for (int64_t arc = graph->offsets[v]; arc < graph->offsets[v + 1]; arc++)
                around +=
                    direction[graph->neighbours[arc]] * (graph->weights ? graph->weights[arc] : 1);
            product[v] = strength[v] * direction[v] - damping * around;
            curvature += direction[v] * product[v];
        }
        double length = error / curvature;
        error = 0;
        for (cevo_slot v = 0; v < n; v++) {
            rank[v] += length * direction[v] * strength[v];
            residual[v] -= length * product[v];
            error += residual[v] * residual[v] / strength[v];
        }
        for (cevo_slot v = 0; v < n; v++)
            direction[v] = residual[v] / strength[v] + error / previous * direction[v];
    }
}
