#include "support/test.h"

#include "kernels/sort.h"

#include <stdlib.h>

typedef struct {
    uint64_t key, position;
} item;

static int compare(const void *left, const void *right)
{
    const item *a = left, *b = right;
    return a->key != b->key ? CEVO_ORDER(a->key, b->key) : CEVO_ORDER(a->position, b->position);
}

TEST(sorting_is_stable_and_equals_qsort)
{
    const uint64_t masks[] = {UINT64_MAX, 0, 7, 0xf0000000000000f1, 0xffff00};
    for (uint64_t seed = 0; seed < 40; seed++) {
        size_t count = seed * seed * 3;
        g_autofree item *sorted = CEVO_NEW(item, count), *expected = CEVO_NEW(item, count);
        for (size_t i = 0; i < count; i++)
            sorted[i] = expected[i] = (item){cevo_key(seed, i) & masks[seed % 5], i};
        cevo_sort_by_key(sorted, count, sizeof(item));
        qsort(expected, count, sizeof(item), compare);
        assert_memory_equal(sorted, expected, count * sizeof(item));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(sorting_is_stable_and_equals_qsort)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
