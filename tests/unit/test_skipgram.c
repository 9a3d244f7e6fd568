#include "support/test.h"

#include "kernels/dispatch.h"
#include "kernels/huffman.h"
#include "kernels/softmax.h"

enum { NODES = 60, LISTED = 64 };

static cevo_model random_model(int dimensions, uint64_t seed)
{
    g_autofree cevo_node *nodes = some_nodes(NODES, seed);
    cevo_model model = cevo_model_new(nodes, NODES, LISTED, dimensions);
    for (size_t row = 0; row < model.rows; row++)
        for (int d = 0; d < dimensions; d++)
            model.inputs[row * model.stride + d] =
                (float)((cevo_uniform(&seed) - 0.5) * 6 / pow(dimensions, 0.25));
    return model;
}

/* Adds the gradient of `trials` questions to `change`, which is laid out like the model. */
static void add_plain_gradient(const cevo_model *model, cevo_slot v, size_t row, double trials,
                               double successes, double *change)
{
    size_t input = v * model->stride, output = (NODES + row) * model->stride;
    double product = 0;
    for (size_t d = 0; d < model->stride; d++)
        product += (double)model->inputs[input + d] * model->inputs[output + d];
    double error = successes - trials / (1 + exp(-product));
    for (size_t d = 0; d < model->stride; d++) {
        change[input + d] += error * model->inputs[output + d];
        change[output + d] += error * model->inputs[input + d];
    }
}

static void check_step(int lanes, int dimensions, int count)
{
    g_auto(cevo_model) model = random_model(dimensions, count);
    g_auto(cevo_model) before = random_model(dimensions, count);
    g_autofree double *change = CEVO_NEW(double, (model.rows * model.stride));
    int32_t rows[LISTED];
    float trials[LISTED], successes[LISTED], gains[LISTED];
    for (int i = 0; i < LISTED; i++) {
        rows[i] = i * 7 % LISTED;
        trials[i] = (float)(i % 3);
        successes[i] = (float)(i % 3 * (i % 2));
        if (i < count) add_plain_gradient(&model, 3, rows[i], trials[i], successes[i], change);
    }
    cevo_skipgram_for(lanes)(&model, 3, &(cevo_targets){rows, trials, successes, gains}, count,
                             0.025F);
    for (size_t i = 0; i < model.rows * model.stride; i++)
        assert_near(model.inputs[i], before.inputs[i] + 0.025 * change[i], change[i] ? 3e-4 : 0);
}

TEST(a_step_equals_the_plain_one_at_every_vector_width)
{
    const int dimensions[] = {2, 33, 64, 65, 512}, counts[] = {0, 1, 7, 8, 9, 16, 17, 41};
    for (int lanes = 4; lanes <= cevo_vector_lanes(); lanes *= 2)
        for (size_t d = 0; d < G_N_ELEMENTS(dimensions); d++)
            for (size_t c = 0; c < G_N_ELEMENTS(counts); c++)
                check_step(lanes, dimensions[d], counts[c]);
}

TEST(a_huge_product_saturates)
{
    for (int lanes = 4; lanes <= cevo_vector_lanes(); lanes *= 2) {
        g_auto(cevo_model) model = random_model(2, 1);
        int32_t rows[LISTED] = {0, 1};
        float trials[LISTED] = {1, 1}, successes[LISTED] = {1, 0}, gains[LISTED];
        model.inputs[0] = model.outputs[0] = 1e6F;
        model.outputs[model.stride] = -1e6F;
        float before = model.inputs[1];
        cevo_skipgram_for(lanes)(&model, 0, &(cevo_targets){rows, trials, successes, gains}, 2, 1);
        assert_near(model.inputs[1], before, 0);
    }
}

TEST(huffman_codes_match_a_case_worked_by_hand)
{
    /* Forks 4 to 0 join 5 + 9, 12 + 13, 14 + 16, 25 + 30 and 45 + 55. */
    const int64_t counts[] = {45, 13, 12, 16, 9, 5}, offsets[] = {0, 1, 4, 7, 10, 14, 18};
    const uint32_t turns[] = {0, 1, 2, 7, 1, 2, 6, 1, 3, 5, 1, 3, 4, 9, 1, 3, 4, 8};
    g_auto(cevo_huffman) code = cevo_huffman_new(counts, 6);
    assert_memory_equal(code.offsets, offsets, sizeof offsets);
    assert_memory_equal(code.turns, turns, sizeof turns);
    assert_int_equal(code.longest, 4);
}

/* At a small rate the order of the pairs does not matter, so merging them must change nothing. */
static void check_walk(int length, int window, cevo_slot distinct, uint64_t seed)
{
    const float rate = 2e-5F;
    int64_t counts[NODES];
    for (cevo_slot v = 0; v < NODES; v++) counts[v] = seed % 2 ? 1 + v : INT64_C(1) << v / 2;
    g_autofree cevo_slot *walk = CEVO_NEW(cevo_slot, length);
    for (int i = 0; i < length; i++) walk[i] = (cevo_slot)cevo_below(&seed, distinct);
    g_auto(cevo_huffman) code = cevo_huffman_new(counts, NODES);
    g_auto(cevo_model) model = random_model(64, seed);
    g_auto(cevo_model) before = random_model(64, seed);
    g_autofree double *change = CEVO_NEW(double, (model.rows * model.stride));
    g_autoptr(cevo_softmax) softmax = cevo_softmax_new(counts, NODES, length, window);
    cevo_softmax_train(softmax, &model, walk, seed, rate);

    for (int i = 0; i < length; i++) {
        int reach = 1 + (int)cevo_below(&seed, window);
        for (int j = MAX(i - reach, 0); j <= i + reach && j < length; j++)
            for (int64_t at = code.offsets[walk[j]]; j != i && at < code.offsets[walk[j] + 1]; at++)
                add_plain_gradient(&before, walk[i], code.turns[at] / 2, 1, code.turns[at] % 2,
                                   change);
    }
    double error = 0, size = 0;
    for (size_t i = 0; i < model.rows * model.stride; i++) {
        error += pow((model.inputs[i] - before.inputs[i]) / rate - change[i], 2);
        size += pow(change[i], 2);
    }
    assert_near(sqrt(error), 0, 0.02 * sqrt(size));
}

TEST(a_walk_trains_every_pair_in_its_windows)
{
    const int lengths[] = {1, 2, 9, 40, 70}, windows[] = {1, 5, 9, 100};
    for (size_t l = 0; l < G_N_ELEMENTS(lengths); l++) {
        for (size_t w = 0; w < G_N_ELEMENTS(windows); w++) {
            check_walk(lengths[l], windows[w], NODES, l + w);
            check_walk(lengths[l], windows[w], MIN(lengths[l], 20), l + w + 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_equals_the_plain_one_at_every_vector_width),
        cmocka_unit_test(a_huge_product_saturates),
        cmocka_unit_test(huffman_codes_match_a_case_worked_by_hand),
        cmocka_unit_test(a_walk_trains_every_pair_in_its_windows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
