/* MF-PSF's behaviour features (its Table 4): the events by which the community came about. */
#include "features/workshop.h"

static const struct {
    cevo_event event;
    const char *gloss;
} arrivals[] = {
    {CEVO_FORM, "having just formed"},         {CEVO_SPLIT, "having come from a split"},
    {CEVO_MERGE, "having come from a merger"}, {CEVO_CONTINUE, "having just kept its size"},
    {CEVO_GROW, "having just grown"},          {CEVO_SHRINK, "having just shrunk"},
};

static void name_columns(const cevo_settings *settings, cevo_columns *columns)
{
    (void)settings;
    for (size_t i = 0; i < G_N_ELEMENTS(arrivals); i++)
        cevo_columns_add(columns, arrivals[i].gloss, "pre_%s", cevo_event_name(arrivals[i].event));
}

static void connect(const cevo_workshop *workshop, cevo_bench *bench)
{
    for (const cevo_task *task = bench->tasks; task < bench->tasks + workshop->sheet_count;
         task++) {
        const cevo_lineage *lineages = cevo_lineages_of(workshop->tracker, task->snapshot->index);
        CEVO_MY_COMMUNITIES (c, task->snapshot)
            for (int i = 0; i < task->width; i++)
                cevo_row(task, c)[i] = (float)(lineages[c].arrival >> arrivals[i].event & 1);
    }
}

const cevo_family cevo_behaviour_family = {"MF-PSF: the events by which the community came about.",
                                           NULL, name_columns, NULL, connect};
