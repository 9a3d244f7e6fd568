#include "kernels/softmax.h"

#include "kernels/dispatch.h"
#include "kernels/huffman.h"
#include "kernels/random.h"

/* Nearly every path crosses the TOP commonest forks, so a step lists each of them once. */
enum { TOP = 8 };
/* A path's DEEP last forks are seldom in the cache, and are fetched AHEAD visits early. */
enum { DEEP = 4, AHEAD = 8 };
enum { BUCKETS = 1024 };

/* A step takes no more windows once its pairs times the rate reach this. Longer steps
 * would overshoot where word2vec's short ones settle. */
#define LONGEST_STEP 0.2F

typedef float floats __attribute__((vector_size(4 * TOP), aligned(4), may_alias));
typedef int32_t integers __attribute__((vector_size(4 * TOP), aligned(4), may_alias));

/* The start of a path: 1 for each top fork that it crosses, and for each that it leaves by 1. */
typedef struct {
    floats trials, successes;
} head;

typedef struct {
    const uint32_t *tail; /* the turns after the head */
    int32_t length, head;
} path;

/* A place in the walk. */
typedef struct {
    int from, to;    /* what is left of its window, numbered as if the centre were not there */
    int first, next; /* visits of the same node; `next` is 0 at the last */
    path route;
} visit;

struct cevo_softmax {
    int length, window;
    cevo_skipgram_step *step;
    head heads[2 * TOP]; /* by the last turn at a top fork */
    path *paths;
    uint32_t *tails;

    visit *visits;
    int *contexts, *pairs; /* of one step: first visits, and by first visit how often each is met */
    int later[BUCKETS];    /* a node's next visit, by the low bits of its slot; 0 between walks */
    cevo_targets targets;
};

size_t cevo_softmax_outputs(cevo_slot n)
{
    return MAX(n - 1, TOP);
}

static void split_paths(cevo_softmax *softmax, const cevo_huffman *code, cevo_slot n)
{
    softmax->paths = CEVO_NEW(path, n);
    uint32_t *end = softmax->tails = CEVO_NEW(uint32_t, code->offsets[n] + 2 * TOP);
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
        memcpy(end, code->turns + at, rest.length * sizeof *end);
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
    softmax->contexts = CEVO_NEW(int, length + 1);
    softmax->pairs = CEVO_NEW(int, length);
    softmax->targets = cevo_targets_new(TOP + (size_t)length * code.longest);
    return softmax;
}

void cevo_softmax_free(cevo_softmax *softmax)
{
    g_free(softmax->paths);
    g_free(softmax->tails);
    g_free(softmax->visits);
    g_free(softmax->contexts);
    g_free(softmax->pairs);
    cevo_targets_clear(&softmax->targets);
    g_free(softmax);
}

CEVO_INLINE void draw_windows(cevo_softmax *softmax, const cevo_slot *walk, uint64_t state)
{
    for (int i = 0, last = softmax->length - 1; i <= last; i++) {
        int reach = 1 + (int)cevo_below(&state, softmax->window);
        softmax->visits[i] = (visit){.from = MAX(i - reach, 0),
                                     .to = i + MIN(reach, last - i),
                                     .route = softmax->paths[walk[i]]};
        __builtin_prefetch(softmax->visits[i].route.tail);
    }
}

/* Chains each node's visits, without a branch to mispredict. Where two nodes share a bucket, some
 * chains break into pieces, which costs only time. */
CEVO_INLINE void link_visits(cevo_softmax *softmax, const cevo_slot *walk)
{
    visit *visits = softmax->visits;
    for (int i = softmax->length; i-- > 0;) {
        int *later = &softmax->later[(unsigned)walk[i] % BUCKETS];
        visits[i].next = *later & -(walk[*later] == walk[i]);
        visits[i].first = *later = i;
    }
    for (int i = 0; i < softmax->length; i++) {
        visits[MAX(visits[i].next, i)].first = visits[i].first;
        softmax->later[(unsigned)walk[i] % BUCKETS] = 0;
    }
}

/* Takes contexts from the window of visit i, and from those of its node's next visits, until it has
 * `enough` pairs. Only a window of over twice as many is cut. Returns how many contexts differ. */
CEVO_INLINE int take_contexts(cevo_softmax *softmax, int i, int enough)
{
    visit *visits = softmax->visits;
    int *pairs = softmax->pairs, *contexts = softmax->contexts;
    int count = 0, total = 0;
    do {
        int from = visits[i].from, to = MIN(visits[i].to, from + 2 * enough);
        for (int j = from; j < to; j++) {
            int first = visits[j + (j >= i)].first;
            contexts[count] = first;
            count += pairs[first]++ == 0;
        }
        total += to - from;
        visits[i].from = to;
        i = visits[i].next;
    } while (i && total < enough);
    return count;
}

CEVO_INLINE void list_turns(cevo_targets targets, int at, const uint32_t *turns, float pairs)
{
    integers turn = *(const integers *)turns;
    floats trials = pairs - (floats){0};
    *(integers *)(targets.rows + at) = turn >> 1;
    *(floats *)(targets.trials + at) = trials;
    *(integers *)(targets.successes + at) = (integers)trials & -(turn & 1);
}

/* Lays the contexts' paths end to end. Each is copied in whole blocks, of which the next path
 * overwrites the excess. */
CEVO_INLINE int list_targets(cevo_softmax *softmax, int contexts)
{
    cevo_targets targets = softmax->targets;
    floats trials = {0}, successes = {0};
    int count = TOP;
    for (int c = 0; c < contexts; c++) {
        int first = softmax->contexts[c];
        float pairs = (float)softmax->pairs[first];
        softmax->pairs[first] = 0;
        path route = softmax->visits[first].route;
        trials += pairs * softmax->heads[route.head].trials;
        successes += pairs * softmax->heads[route.head].successes;
        list_turns(targets, count, route.tail, pairs);
        list_turns(targets, count + TOP, route.tail + TOP, pairs);
        for (int k = 2 * TOP; k < route.length; k += TOP)
            list_turns(targets, count + k, route.tail + k, pairs);
        count += route.length;
    }
    *(integers *)targets.rows = (integers){0, 1, 2, 3, 4, 5, 6, 7};
    *(floats *)targets.trials = trials;
    *(floats *)targets.successes = successes;
    return count;
}

CEVO_INLINE void fetch_row(const float *row)
{
    for (int d = 0; d < CEVO_ROW_UNIT; d += 16) __builtin_prefetch(row + d);
}

CEVO_INLINE void fetch_visit(const cevo_model *model, const cevo_slot *walk, const visit *visits,
                             int i)
{
    if (visits[i].first != i) return;
    path route = visits[i].route;
    fetch_row(model->inputs + walk[i] * model->stride);
    for (int k = 1; k <= DEEP; k++)
        fetch_row(model->outputs + route.tail[MAX(route.length - k, 0)] / 2 * model->stride);
}

CEVO_CLONES
void cevo_softmax_train(cevo_softmax *softmax, const cevo_model *model, const cevo_slot *walk,
                        uint64_t state, float rate)
{
    draw_windows(softmax, walk, state);
    link_visits(softmax, walk);
    const visit *visits = softmax->visits;
    int enough = (int)CLAMP(LONGEST_STEP / rate, 1, 1e6F);
    for (int i = 0; i < MIN(AHEAD, softmax->length); i++) fetch_visit(model, walk, visits, i);
    for (int i = 0; i < softmax->length; i++) {
        if (i + AHEAD < softmax->length) fetch_visit(model, walk, visits, i + AHEAD);
        while (visits[i].from < visits[i].to) {
            int count = list_targets(softmax, take_contexts(softmax, i, enough));
            softmax->step(model, walk[i], &softmax->targets, count, rate);
        }
    }
}
