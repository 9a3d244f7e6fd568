/* Each component's leading eigenvector, by the Lanczos iteration from a vector of ones. That start
 * treats equivalent nodes alike, and always overlaps the answer, which is positive. */
#include "kernels/breadth.h"
#include "kernels/centrality_parts.h"

#include <math.h>

/* The residual |A x - value x| to reach, over the value. */
static const double tolerance = 1e-13;
/* Rounding can hold the residual above that, so restarts and their lengths have a limit. */
enum { MOST_ROUNDS = 4, MOST_STEPS_PER_NODE = 4 };

/* The tridiagonal matrix T that the iteration builds, a row a step. */
typedef struct {
    double diagonal, beside; /* `beside` joins this row to the next */
    double entry;            /* of T's leading eigenvector */
} step;

typedef struct {
    cevo_graph graph; /* one component */
    double *current, *previous;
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

/* T's largest eigenvalue, which is at least `low`, by Newton's method within a bracket. Leaves the
 * eigenvector in the steps, with length 1. LAPACK takes longer than all else on a small graph. */
static double leading_pair(step *steps, int count, double low)
{
    double high = 0, square = 1;
    for (int j = 0; j < count; j++)
        high = MAX(high, steps[j].diagonal + steps[j].beside + (j ? steps[j - 1].beside : 0));
    double shift = high *= 1 + tolerance;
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

static void start_from(lanczos *l, const double *vector)
{
    double square = 0;
    for (cevo_slot v = 0; v < l->graph.n; v++) square += vector[v] * vector[v];
    double scale = 1 / sqrt(square);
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
    double before = j ? l->steps[j - 1].beside : 0, diagonal = 0, square = 0;
    for (cevo_slot v = 0; v < graph.n; v++) {
        double sum = 0;
        for (int64_t arc = graph.offsets[v]; arc < graph.offsets[v + 1]; arc++)
            sum += current[graph.neighbours[arc]];
        next[v] = sum - before * next[v];
        diagonal += next[v] * current[v];
    }
    for (cevo_slot v = 0; v < graph.n; v++) {
        next[v] -= diagonal * current[v];
        square += next[v] * next[v];
    }
    l->steps[j].diagonal = diagonal;
    l->steps[j].beside = sqrt(square);
    double scale = square > 0 ? 1 / sqrt(square) : 0;
    for (cevo_slot v = 0; v < graph.n; v++) next[v] *= scale;
    l->previous = current;
    l->current = next;
}

/* Takes steps until T's leading pair has converged. Returns their number. */
static int converge(lanczos *l, double *value)
{
    int64_t most = (int64_t)MOST_STEPS_PER_NODE * l->graph.n;
    *value = 0;
    for (int count = 1, due = 8;; count++) {
        advance(l, count - 1);
        const step *last = &l->steps[count - 1];
        bool nearly_exhausted = last->beside < 1e-5 * l->steps[0].diagonal;
        if (count < due && count < most && !nearly_exhausted) continue;
        *value = leading_pair(l->steps, count, MAX(*value, l->steps[0].diagonal));
        if (last->beside * last->entry <= tolerance * *value || count == most) return count;
        due = count + 2 + count / 16;
    }
}

/* Returns the eigenvalue. The basis is not kept but made twice, so memory is linear. Nor is it
 * kept orthogonal, so each answer is checked by starting again from it. */
static double solve_component(lanczos *l, double *vector)
{
    double value = 0;
    for (cevo_slot v = 0; v < l->graph.n; v++) vector[v] = 1;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        start_from(l, vector);
        int count = converge(l, &value);
        if (count == 1) break;
        start_from(l, vector);
        memset(vector, 0, l->graph.n * sizeof *vector);
        for (int j = 0; j < count; j++) {
            if (j) advance(l, j - 1);
            double entry = l->steps[j].entry;
            for (cevo_slot v = 0; v < l->graph.n; v++) vector[v] += entry * l->current[v];
        }
    }
    return value;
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
    cevo_slot *seen = order + n;
    lanczos l = {{0, CEVO_NEW(int64_t, n + 1), CEVO_NEW(cevo_slot, graph->offsets[n])},
                 vector + n,
                 vector + 2 * n,
                 steps};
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
