#include "train/protocols.h"

/* At least one snapshot must be there to train on. */
static int32_t first_tested(const cevo_design *design)
{
    int32_t labelled = cevo_labelled_snapshots(design->history);
    int32_t first = (int32_t)((1 - design->settings->test_share) * labelled + 1e-9);
    return MIN(MAX(first, design->history->delay), labelled);
}

int cevo_forward_fold_count(const cevo_design *design)
{
    return MIN(design->settings->blocks,
               cevo_labelled_snapshots(design->history) - first_tested(design));
}

/* The earlier blocks are the longer ones. */
static int32_t block_start(const cevo_design *design, int block)
{
    int32_t first = first_tested(design), tested = cevo_labelled_snapshots(design->history) - first;
    int blocks = cevo_forward_fold_count(design);
    if (blocks == 0) return first;
    return first + block * (tested / blocks) + MIN(block, tested % blocks);
}

/* A row trains only if its label was known when the block's first snapshot ended. */
cevo_fold cevo_forward_fold(const cevo_design *design, int block)
{
    int32_t first = block_start(design, block);
    return (cevo_fold){cevo_design_rows(design, 0, first - design->history->delay + 1),
                       cevo_design_rows(design, first, block_start(design, block + 1))};
}

static const cevo_protocol protocols[] = {
    {"forward", "The latest snapshots, in blocks, each predicted from those before it."},
    {"shuffled", "Stratified cross-validation, which also trains on the future.", true},
    {"paper", "SMOTE, and then the same. It leaks, and is only for comparing with the papers.",
     true, true},
    {"control", "As paper, with the labels shuffled at random; each brings the other.", true, true,
     true},
};

const cevo_catalogue cevo_protocol_table = CEVO_CATALOGUE("protocol", protocols);

GPtrArray *cevo_chosen_protocols(const cevo_settings *settings, cevo_error *err)
{
    g_autoptr(GPtrArray) named = cevo_lookup_list(&cevo_protocol_table, settings->protocol, err);
    GPtrArray *chosen = g_ptr_array_new();
    bool paper = false;
    for (guint i = 0; i < named->len; i++)
        paper |= ((const cevo_protocol *)named->pdata[i])->balances_first;
    for (const cevo_protocol *p = protocols; p < protocols + G_N_ELEMENTS(protocols); p++)
        if (p->balances_first ? paper : g_ptr_array_find(named, p, NULL))
            g_ptr_array_add(chosen, (void *)p);
    return chosen;
}

cevo_census cevo_census_of(const cevo_design *design, int target)
{
    int32_t labelled = cevo_labelled_snapshots(design->history);
    g_autoptr(GArray) all = cevo_design_rows(design, 0, labelled);
    g_autoptr(GArray) tested = cevo_design_rows(design, first_tested(design), labelled);
    cevo_census census = {all->len, cevo_count_cases(design->history, all, target), tested->len,
                          cevo_count_cases(design->history, tested, target)};
    census.enough_to_shuffle = MIN(census.cases, census.rows - census.cases) >= CEVO_LEAST_CASES;
    census.enough =
        census.enough_to_shuffle &&
        MIN(census.test_cases, census.test_rows - census.test_cases) >= CEVO_LEAST_TEST_CASES;
    return census;
}
