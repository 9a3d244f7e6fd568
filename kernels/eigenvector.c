/* Each component's leading eigenvector, by the Lanczos iteration from a vector of ones. That start
 * always overlaps the answer, which is positive, and it treats equivalent nodes alike. So do sums
 * over neighbours, in fixed point: where two eigenvalues nearly coincide, the least difference in
 * rounding would grow until it favoured one of two mirror images. */
#include "kernels/breadth.h"
#include "kernels/centrality_parts.h"

#include <math.h>

/* Residuals |A x - value x|, over the value: the one to aim for, the one that needs no restart, and
 * the one below which a rise is put down to rounding. */
static const double tolerance = 1e-13, acceptable = 1e-12, noisy = 1e-11;
enum { MOST_ROUNDS = 4, MOST_STEPS_PER_NODE = 4 };

/* The tridiagonal matrix T that the iteration builds, a row a step. */
typedef struct {
    double diagonal, beside; /* `beside` joins this row to the next */
    double entry;            /* of T's leading eigenvector */
} step;

typedef struct {
    cevo_graph graph; /* one component */
    double *current, *previous;
    int64_t *fixed; /* current, times `units` */
    double units;
    step *steps;
} lanczos;

/* Factors shift - T from its last row up, and solves all rows but the first for a vector that
 * starts with 1. Returns what the first row leaves over, or -infinity if the shift is too low for
 * the factors to be positive. That rises with the shift, with slope *square, the vector's squared
 * length, and is 0 at T's largest eigenvalue. */
static double solve_shifted(step *steps, int count, double shift, double *square)
{
    double pivot = shift - steps[count - 1].diagonal;
    for (int j = count - 1; j > 0; j--) {
        if (pivot <= 0) return -INFINITY;
        steps[j].entry = steps[j - 1].beside / pivot;
        pivot = shift - steps[j - 1].diagonal - steps[j - 1].beside * steps[j].entry;
    }
    *square = steps[0].entry = 1;
    for (int j = 1; j < count; j++) {
        steps[j].entry *= steps[j - 1].entry;
        *square += steps[j].entry * steps[j].entry;
    }
    return pivot;
}

/* T's largest eigenvalue, by Newton's method within a bracket. `low` is that of fewer rows, or 0.
 * Leaves the eigenvector in the steps, with length 1. */
static double leading_pair(step *steps, int count, double low)
{
    double high = 0, square = 1;
    for (int j = 0; j < count; j++)
        high = MAX(high, steps[j].diagonal + steps[j].beside + (j ? steps[j - 1].beside : 0));
    double shift = low > 0 ? low : high;
    high *= 1 + tolerance;
    for (;;) {
        double excess = solve_shifted(steps, count, shift, &square);
        double next = shift - excess / square;
        if (excess > 0) {
            high = shift;
        } else {
            low = shift;
        }
        /* Close to the pole below the root, Newton's steps are short too, but the excess is not. */
        if (fabs(excess) < shift && fabs(next - shift) <= 2 * DBL_EPSILON * shift) break;
        if (next <= low || next >= high) next = (low + high) / 2;
        if (next <= low || next >= high) {
            solve_shifted(steps, count, shift = high, &square);
            break;
        }
        shift = next;
    }
    double scale = 1 / sqrt(square);
    for (int j = 0; j < count; j++) steps[j].entry *= scale;
    return shift;
}

/* By halves: added in a row, many equal terms all round the same way. */
static double dot(const double *a, const double *b, cevo_slot n)
{
    cevo_slot half = n / 2;
    if (n > 16) return dot(a, b, half) + dot(a + half, b + half, n - half);
    double sum = 0;
    for (cevo_slot i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

static void start_from(lanczos *l, const double *vector)
{
    double scale = 1 / sqrt(dot(vector, vector, l->graph.n));
    for (cevo_slot v = 0; v < l->graph.n; v++) {
        l->current[v] = vector[v] * scale;
        l->previous[v] = 0;
    }
}

/* Fills row j of T, and moves on to the next vector of the basis. */
static void advance(lanczos *l, int j)
{
    const cevo_graph graph = l->graph;
    double *current = l->current, *next = l->previous;
    double before = j ? l->steps[j - 1].beside : 0;
    double units = l->units, unit = 1 / units;
    int64_t *fixed = l->fixed;
    for (cevo_slot v = 0; v < graph.n; v++) fixed[v] = (int64_t)(current[v] * units);
    for (cevo_slot v = 0; v < graph.n; v++) {
        int64_t sum = 0;
        for (int64_t arc = graph.offsets[v]; arc < graph.offsets[v + 1]; arc++)
            sum += fixed[graph.neighbours[arc]];
        next[v] = sum * unit - before * next[v];
    }
    double diagonal = dot(next, current, graph.n);
    for (cevo_slot v = 0; v < graph.n; v++) next[v] -= diagonal * current[v];
    double square = dot(next, next, graph.n);
    l->steps[j].diagonal = diagonal;
    l->steps[j].beside = sqrt(square);
    double scale = square > 0 ? 1 / sqrt(square) : 0;
    for (cevo_slot v = 0; v < graph.n; v++) next[v] *= scale;
    l->previous = current;
    l->current = next;
}

/* After the first step, takes more until T's leading pair has converged. Returns their number. */
static int converge(lanczos *l)
{
    int64_t most = (int64_t)MOST_STEPS_PER_NODE * l->graph.n;
    double value = 0, before = INFINITY;
    for (int count = 2, checked = 0, due = 8;; count++) {
        advance(l, count - 1);
        const step *last = &l->steps[count - 1];
        bool nearly_exhausted = last->beside < 1e-5 * l->steps[0].diagonal;
        if (count < due && count < most && !nearly_exhausted) continue;
        value = leading_pair(l->steps, count, value);
        double residual = last->beside * last->entry / value;
        if (residual <= tolerance || count == most) return count;
        if (before < noisy && residual > before) {
            leading_pair(l->steps, checked, 0);
            return checked;
        }
        before = residual;
        checked = count;
        due = count + 2 + count / 16;
    }
}

/* Replaces the start with the estimate after `count` steps. The basis was not kept and is made
 * again, so that memory stays linear. */
static void combine_basis(lanczos *l, int count, double *vector)
{
    start_from(l, vector);
    memset(vector, 0, l->graph.n * sizeof *vector);
    for (int j = 0; j < count; j++) {
        if (j) advance(l, j - 1);
        double entry = l->steps[j].entry;
        for (cevo_slot v = 0; v < l->graph.n; v++) vector[v] += entry * l->current[v];
    }
}

/* Returns the eigenvalue. Rounding lets the basis drift from orthogonal, so each estimate is
 * checked by a first step from it, and is the next round's start if that fails. */
static double solve_component(lanczos *l, double *vector)
{
    cevo_slot most = 0;
    for (cevo_slot v = 0; v < l->graph.n; v++) {
        vector[v] = 1;
        most = MAX(most, cevo_degree(&l->graph, v));
    }
    /* No k entries of a unit vector add up to more than sqrt(k). */
    l->units = ldexp(1, 61 - ilogb(sqrt(most)));
    for (int round = 0;; round++) {
        start_from(l, vector);
        advance(l, 0);
        step first = l->steps[0];
        if (first.beside <= acceptable * first.diagonal || round == MOST_ROUNDS)
            return first.diagonal;
        combine_basis(l, converge(l), vector);
    }
}

/* Copies the component of order[0 .. part->n) into `part`, numbered in that order. Its lists of
 * neighbours are not sorted. */
static void copy_component(const cevo_graph *graph, const cevo_slot *order, cevo_slot *place,
                           cevo_graph *part)
{
    for (cevo_slot i = 0; i < part->n; i++) place[order[i]] = i + 1;
    int64_t end = 0;
    for (cevo_slot i = 0; i < part->n; i++) {
        for (int64_t arc = graph->offsets[order[i]]; arc < graph->offsets[order[i] + 1]; arc++)
            part->neighbours[end++] = place[graph->neighbours[arc]] - 1;
        part->offsets[i + 1] = end;
    }
}

void cevo_eigenvector(const cevo_graph *graph, cevo_node_features *features)
{
    size_t n = graph->n;
    g_autofree cevo_slot *order = CEVO_NEW(cevo_slot, 2 * n);
    g_autofree double *vector = CEVO_NEW(double, 3 * n);
    g_autofree step *steps = CEVO_NEW(step, MOST_STEPS_PER_NODE * n);
    g_autofree int64_t *fixed = CEVO_NEW(int64_t, n);
    cevo_slot *seen = order + n;
    lanczos l = {{0, CEVO_NEW(int64_t, n + 1), CEVO_NEW(cevo_slot, graph->offsets[n])},
                 vector + n,
                 vector + 2 * n,
                 fixed,
                 .steps = steps};
    double largest_value = 0;
    for (cevo_slot root = 0; root < graph->n; root++) {
        if (seen[root] || cevo_degree(graph, root) == 0) continue;
        l.graph.n = cevo_breadth_first(graph, root, order, seen);
        copy_component(graph, order, seen, &l.graph);
        double value = solve_component(&l, vector), peak = 0;
        for (cevo_slot i = 0; i < l.graph.n; i++) peak = MAX(peak, fabs(vector[i]));
        for (cevo_slot i = 0; i < l.graph.n; i++)
            features[order[i]][CEVO_EIGENVECTOR] = fabs(vector[i]) / peak * value;
        largest_value = MAX(largest_value, value);
    }
    cevo_graph_clear(&l.graph);
    if (largest_value == 0) return;
    for (size_t v = 0; v < n; v++) features[v][CEVO_EIGENVECTOR] /= largest_value;
}
