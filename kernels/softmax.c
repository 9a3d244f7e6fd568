#include "kernels/softmax.h"

#include "kernels/dispatch.h"
#include "kernels/huffman.h"
#include "kernels/random.h"

/* Nearly every path crosses the TOP commonest forks, so a step lists each of them once. */
enum { TOP = 8, BLOCK = 8, RECENT = 1024 };

/* A step takes no more visits of a node once its pairs times the rate reach this. Longer steps
 * would overshoot where word2vec's short ones settle. */
#ifndef LONGEST_STEP
#define LONGEST_STEP 0.4F
#endif

/* The start of a path: 1 for each top fork that it crosses, and for each where it takes branch 1.
 */
typedef struct {
    float trials[TOP], successes[TOP];
} head;

typedef struct {
    int64_t tail; /* where the rest of the path starts in `tails` */
    int32_t length, head;
} path;

/* A place in the walk. */
typedef struct {
    int reach;       /* of its window */
    int first, next; /* visits of the same node; `next` is 0 at the last */
} visit;

struct cevo_softmax {
    int length, window;
    cevo_skipgram_step *step;
    head heads[2 * TOP]; /* by the last turn at a top fork */
    path *paths;
    uint32_t *tails;

    visit *visits;
    int *centres, *pairs; /* of one step: first visits, and by first visit how often each is met */
    int recent[RECENT];   /* the last visit of a node, by the low bits of its slot */
    cevo_targets targets;
};

size_t cevo_softmax_outputs(cevo_slot n)
{
    return MAX(n - 1, TOP);
}

static void split_paths(cevo_softmax *softmax, const cevo_huffman *code, cevo_slot n)
{
    softmax->paths = CEVO_NEW(path, n);
    softmax->tails = CEVO_NEW(uint32_t, code->offsets[n] + 2 * BLOCK);
    int64_t end = 0;
    for (cevo_slot v = 0; v < n; v++) {
        int64_t at = code->offsets[v];
        head start = {0};
        for (; at < code->offsets[v + 1] && code->turns[at] / 2 < TOP; at++) {
            start.trials[code->turns[at] / 2] = 1;
            start.successes[code->turns[at] / 2] = (float)(code->turns[at] % 2);
        }
        path rest = {end, (int32_t)(code->offsets[v + 1] - at), (int32_t)code->turns[at - 1]};
        softmax->heads[rest.head] = start;
        softmax->paths[v] = rest;
        memcpy(softmax->tails + end, code->turns + at, rest.length * sizeof *code->turns);
        end += rest.length;
    }
}

cevo_softmax *cevo_softmax_new(const int64_t *counts, cevo_slot n, int length, int window)
{
    g_auto(cevo_huffman) code = cevo_huffman_new(counts, n);
    cevo_softmax *softmax = CEVO_NEW(cevo_softmax, 1);
    softmax->length = length;
    softmax->window = window;
    softmax->step = cevo_skipgram_for(cevo_vector_lanes());
    split_paths(softmax, &code, n);
    softmax->visits = CEVO_NEW(visit, length);
    softmax->centres = CEVO_NEW(int, length + 1);
    softmax->pairs = CEVO_NEW(int, length);
    size_t most = TOP + (size_t)length * code.longest + CEVO_TARGET_BLOCK;
    softmax->targets =
        (cevo_targets){CEVO_NEW(int32_t, most), CEVO_NEW(float, most), CEVO_NEW(float, most)};
    return softmax;
}

void cevo_softmax_free(cevo_softmax *softmax)
{
    g_free(softmax->paths);
    g_free(softmax->tails);
    g_free(softmax->visits);
    g_free(softmax->centres);
    g_free(softmax->pairs);
    g_free(softmax->targets.rows);
    g_free(softmax->targets.trials);
    g_free(softmax->targets.successes);
    g_free(softmax);
}

/* Draws the windows, and chains each node's visits. A clash in `recent` only starts a new chain. */
CEVO_INLINE void link_visits(cevo_softmax *softmax, const cevo_slot *walk, uint64_t state)
{
    visit *visits = softmax->visits;
    for (int i = 0; i < softmax->length; i++) softmax->recent[walk[i] % RECENT] = INT_MAX;
    for (int i = 0; i < softmax->length; i++) {
        int *recent = &softmax->recent[walk[i] % RECENT];
        visits[i] = (visit){1 + (int)cevo_below(&state, softmax->window), i, 0};
        if (*recent < i && walk[*recent] == walk[i]) {
            visits[i].first = visits[*recent].first;
            visits[*recent].next = i;
        }
        *recent = i;
    }
}

/* Lists the centres whose windows hold visit *at and the next few of its node, and moves *at on. */
CEVO_INLINE int meet_centres(cevo_softmax *softmax, int *at, int most)
{
    int count = 0, total = 0, j = *at;
    do {
        int from = MAX(j - softmax->window, 0);
        int to = j + MIN(softmax->window, softmax->length - 1 - j);
        for (int i = from; i <= to; i++) {
            visit centre = softmax->visits[i];
            int met = (unsigned)ABS(i - j) - 1 < (unsigned)centre.reach;
            softmax->centres[count] = centre.first;
            count += met & (softmax->pairs[centre.first] == 0);
            softmax->pairs[centre.first] += met;
            total += met;
        }
        j = softmax->visits[j].next;
    } while (j && total < most);
    *at = j;
    return count;
}

CEVO_INLINE int list_targets(cevo_softmax *softmax, const cevo_slot *walk, int centres)
{
    cevo_targets targets = softmax->targets;
    head top = {0};
    int count = TOP;
    for (int c = 0; c < centres; c++) {
        int first = softmax->centres[c];
        float pairs = (float)softmax->pairs[first];
        softmax->pairs[first] = 0;
        path route = softmax->paths[walk[first]];
        for (int k = 0; k < TOP; k++) {
            top.trials[k] += pairs * softmax->heads[route.head].trials[k];
            top.successes[k] += pairs * softmax->heads[route.head].successes[k];
        }
        for (int k = 0; k < route.length; k++, count++) {
            uint32_t turn = softmax->tails[route.tail + k];
            targets.rows[count] = (int32_t)(turn / 2);
            targets.trials[count] = pairs;
            targets.successes[count] = pairs * (float)(turn % 2);
        }
    }
    for (int k = 0; k < TOP; k++) targets.rows[k] = k;
    memcpy(targets.trials, top.trials, sizeof top.trials);
    memcpy(targets.successes, top.successes, sizeof top.successes);
    return count;
}

CEVO_CLONES
void cevo_softmax_train(cevo_softmax *softmax, const cevo_model *model, const cevo_slot *walk,
                        uint64_t state, float rate)
{
    link_visits(softmax, walk, state);
    int most = (int)MIN(LONGEST_STEP / rate, 1e6F);
    for (int i = 0; i < softmax->length; i++) {
        if (softmax->visits[i].first != i) continue;
        int at = i;
        do {
            int count = list_targets(softmax, walk, meet_centres(softmax, &at, most));
            softmax->step(model, walk[i], &softmax->targets, count, rate);
        } while (at);
    }
}
