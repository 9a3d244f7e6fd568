#include "store/record.h"

#include "mpi/mail.h"
#include "mpi/stages.h"
#include "store/tables.h"

#include <archive.h>
#include <igraph.h>
#include <petscsys.h>
#include <xgboost/c_api.h>

static const cevo_column usage[] = {
    CEVO_COLUMN(cevo_stage_use, rank, "The rank, from 0."),
    CEVO_COLUMN(cevo_stage_use, stage, "As in /timings."),
    CEVO_COLUMN(cevo_stage_use, seconds, "By the clock."),
    CEVO_COLUMN(cevo_stage_use, cpu, "CPU seconds."),
    CEVO_COLUMN(cevo_stage_use, sent,
                "Bytes sent, but for those within PETSc, ScaLAPACK and HDF5."),
    CEVO_COLUMN(cevo_stage_use, memory, "The most bytes held up to the stage's last end."),
    CEVO_COLUMN(cevo_stage_use, path, "CPU seconds on the critical path to the stage's last end."),
};
const cevo_schema cevo_usage_schema =
    CEVO_SCHEMA("usage", cevo_stage_use, usage, "What each rank used in each stage.");

/* One snapshot, ready to be written. */
typedef struct {
    const cevo_sheet *sheet;
    const cevo_snapshot *snapshot;
    const int64_t *numbers; /* each slot's row in the table of names */
} page;

/* Appends this rank's share of a snapshot's rows. */
typedef void row_maker(const page *from, GArray *rows);

static void snapshot_rows(const page *from, GArray *rows)
{
    const cevo_snapshot *s = from->snapshot;
    if (s->team.rank != 0) return;
    g_autofree int32_t *memberships = CEVO_NEW(int32_t, s->graph.n);
    double covered = 0, overlapping = 0, nodes = MAX(s->graph.n, 1);
    for (int64_t m = 0; m < cevo_membership_count(s); m++) {
        int32_t seen = ++memberships[s->communities.members[m]];
        covered += seen == 1;
        overlapping += seen == 2;
    }
    cevo_snapshot_row row = {.snapshot = s->index,
                             .start = s->window.start,
                             .end = s->window.end,
                             .nodes = s->graph.n,
                             .edges = cevo_edge_count(&s->graph),
                             .communities = s->communities.count,
                             .covered = covered / nodes,
                             .overlap = overlapping / nodes,
                             .sampling_error = from->sheet->sampling_error};
    g_array_append_val(rows, row);
}

static void edge_rows(const page *from, GArray *rows)
{
    const cevo_snapshot *s = from->snapshot;
    cevo_range slots = cevo_team_slice(s->team, s->graph.n);
    for (int64_t u = slots.first; u < slots.end; u++) {
        for (int64_t arc = s->graph.offsets[u]; arc < s->graph.offsets[u + 1]; arc++) {
            cevo_slot v = s->graph.neighbours[arc];
            cevo_edge_row row = {s->index, from->numbers[u], from->numbers[v],
                                 (int64_t)s->repeats[arc]};
            if (u < v) g_array_append_val(rows, row);
        }
    }
}

static void member_rows(const page *from, GArray *rows)
{
    const cevo_snapshot *s = from->snapshot;
    cevo_range share = cevo_team_slice(s->team, cevo_membership_count(s));
    int32_t c = 0;
    for (int64_t m = share.first; m < share.end; m++) {
        while (s->communities.offsets[c + 1] <= m) c++;
        cevo_member_row row = {s->index, c, from->numbers[s->communities.members[m]],
                               s->importance[m]};
        g_array_append_val(rows, row);
    }
}

static void feature_rows(const page *from, GArray *rows)
{
    cevo_range share = cevo_team_slice(from->snapshot->team, from->snapshot->communities.count);
    for (int64_t c = share.first; c < share.end; c++)
        g_array_append_val(rows, ((cevo_feature_row){from->snapshot->index, (int32_t)c}));
}

static void embedding_rows(const page *from, GArray *rows)
{
    cevo_range share = cevo_team_slice(from->snapshot->team, from->snapshot->graph.n);
    for (int64_t v = share.first; v < share.end; v++)
        g_array_append_val(rows, ((cevo_embedding_row){from->snapshot->index, from->numbers[v]}));
}

static void write_pages(cevo_writer *writer, const cevo_batch *batch, const page *pages,
                        const cevo_schema *schema, row_maker *make)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, schema->row_size);
    g_autofree int64_t *counts = CEVO_NEW(int64_t, batch->end - batch->first);
    for (const page *from = pages; from < pages + batch->count; from++) {
        guint before = rows->len;
        make(from, rows);
        counts[from->snapshot->index - batch->first] = rows->len - before;
    }
    cevo_write_segments(writer, schema, rows->data, counts, batch->end - batch->first);
}

const char *cevo_table_of(cevo_block_kind kind)
{
    static const char *const tables[] = {[CEVO_EACH_COMMUNITY] = "features",
                                         [CEVO_EACH_MEMBER] = "members",
                                         [CEVO_EACH_NODE] = "embeddings"};
    return tables[kind];
}

/* Every sheet has the same blocks, in the same order. */
static void write_block(cevo_writer *writer, const cevo_workshop *workshop, guint index)
{
    const cevo_batch *batch = workshop->batch;
    const cevo_block *first = workshop->sheets[0].blocks->pdata[index];
    cevo_schema schema = {cevo_table_of(first->kind), NULL,
                          first->column.size * cevo_column_width(&first->column), &first->column,
                          1};
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, schema.row_size);
    g_autofree int64_t *counts = CEVO_NEW(int64_t, batch->end - batch->first);
    for (int i = 0; i < batch->count; i++) {
        const cevo_block *block = workshop->sheets[i].blocks->pdata[index];
        cevo_range share = cevo_team_slice(batch->mine[i].team, block->rows);
        g_array_append_vals(rows, (char *)block->values + share.first * schema.row_size,
                            share.end - share.first);
        counts[batch->mine[i].index - batch->first] = share.end - share.first;
    }
    cevo_write_segments(writer, &schema, rows->data, counts, batch->end - batch->first);
}

static void write_links(cevo_writer *writer, const cevo_tracker *tracker)
{
    const cevo_lineage *lineages = CEVO_ITEMS(cevo_lineage, tracker->lineages);
    cevo_range share = cevo_team_slice(writer->team, tracker->links->len);
    g_autofree cevo_link_row *rows = CEVO_NEW(cevo_link_row, share.end - share.first);
    for (int64_t i = share.first; i < share.end; i++) {
        const cevo_link *link = CEVO_ITEMS(cevo_link, tracker->links) + i;
        const cevo_lineage *earlier = lineages + link->earlier, *later = lineages + link->later;
        cevo_link_row *row = rows + (i - share.first);
        *row = (cevo_link_row){earlier->snapshot,
                               earlier->community,
                               later->community,
                               link->shared,
                               link->forward,
                               link->backward,
                               .successor_snapshot = later->snapshot};
        CEVO_SET_LABEL(row->event, cevo_event_name(link->event));
    }
    cevo_write(writer, &cevo_link_schema, rows, share.end - share.first);
}

static void write_events(cevo_writer *writer, const cevo_tracker *tracker)
{
    cevo_range share = cevo_team_slice(writer->team, tracker->settled);
    g_autofree cevo_event_row *rows = CEVO_NEW(cevo_event_row, share.end - share.first);
    for (int64_t i = share.first; i < share.end; i++) {
        const cevo_lineage *from = CEVO_ITEMS(cevo_lineage, tracker->lineages) + i;
        cevo_event_row *row = rows + (i - share.first);
        *row = (cevo_event_row){
            from->snapshot, from->community,        from->track,
            from->size,     .parent = from->parent, .parent_snapshot = from->parent_snapshot};
        for (int event = 0; event < CEVO_EVENTS; event++)
            row->happened[event] = (int8_t)(from->events ? from->events >> event & 1 : -1);
        row->happened[CEVO_FORM] = (int8_t)(from->snapshot > 0 ? from->parent < 0 : -1);
    }
    cevo_write(writer, &cevo_event_schema, rows, share.end - share.first);
}

static int64_t *number_nodes(const cevo_batch *batch)
{
    g_autoptr(GArray) nodes = CEVO_LIST(cevo_node);
    for (const cevo_snapshot *s = batch->mine; s < batch->mine + batch->count; s++)
        g_array_append_vals(nodes, s->nodes, s->graph.n);
    int64_t *numbers = CEVO_NEW(int64_t, nodes->len);
    cevo_names_number(batch->world, &batch->stream->names, CEVO_ITEMS(cevo_node, nodes), nodes->len,
                      numbers);
    return numbers;
}

void cevo_record_batch(cevo_writer *writer, const cevo_workshop *workshop)
{
    const cevo_batch *batch = workshop->batch;
    g_autofree int64_t *numbers = number_nodes(batch);
    g_autofree page *pages = CEVO_NEW(page, batch->count);
    for (int64_t i = 0, at = 0; i < batch->count; at += batch->mine[i++].graph.n)
        pages[i] = (page){&workshop->sheets[i], &batch->mine[i], numbers + at};

    write_pages(writer, batch, pages, &cevo_snapshot_schema, snapshot_rows);
    write_pages(writer, batch, pages, &cevo_edge_schema, edge_rows);
    write_pages(writer, batch, pages, &cevo_member_schema, member_rows);
    write_links(writer, workshop->tracker);
    write_events(writer, workshop->tracker);
    write_pages(writer, batch, pages, &cevo_feature_schema, feature_rows);
    if (workshop->settings->keep_embeddings)
        write_pages(writer, batch, pages, &cevo_embedding_schema, embedding_rows);
    for (guint block = 0; block < workshop->sheets[0].blocks->len; block++)
        write_block(writer, workshop, block);
}

int cevo_record_names(cevo_team world, const cevo_output *output, const cevo_names *names,
                      cevo_error *err)
{
    cevo_writer writer = {0};
    if (world.rank == 0) writer = cevo_writer_reopen(cevo_team_of(MPI_COMM_SELF), output, err);
    for (int rank = 0; rank < world.size; rank++) {
        cevo_mail mail = cevo_mail_open(world, 1);
        if (rank == world.rank) cevo_mail_add(&mail, 0, names->text, names->text_size);
        g_autoptr(GArray) text = cevo_mail_deliver(&mail, NULL);
        g_autoptr(GPtrArray) rows = g_ptr_array_new();
        for (size_t at = 0; at < text->len; at += strlen(text->data + at) + 1)
            g_ptr_array_add(rows, text->data + at);
        if (world.rank == 0) cevo_write(&writer, &cevo_node_schema, rows->pdata, rows->len);
    }
    if (world.rank == 0) cevo_writer_close(&writer);
    return cevo_agree(world, err);
}

char *cevo_library_versions(void)
{
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING];
    int length, xgboost[3];
    unsigned hdf5[3];
    PetscInt petsc[3];
    const char *igraph;
    MPI_Get_library_version(mpi, &length);
    PetscGetVersionNumber(&petsc[0], &petsc[1], &petsc[2], NULL);
    H5get_libversion(&hdf5[0], &hdf5[1], &hdf5[2]);
    igraph_version(&igraph, NULL, NULL, NULL);
    XGBoostVersion(&xgboost[0], &xgboost[1], &xgboost[2]);
    return g_strdup_printf("%.*s, PETSc %d.%d.%d, HDF5 %u.%u.%u, igraph %s, XGBoost %d.%d.%d, "
                           "GLib %u.%u.%u, %s",
                           (int)strcspn(mpi, ",\n"), mpi, (int)petsc[0], (int)petsc[1],
                           (int)petsc[2], hdf5[0], hdf5[1], hdf5[2], igraph, xgboost[0], xgboost[1],
                           xgboost[2], glib_major_version, glib_minor_version, glib_micro_version,
                           archive_version_string());
}

void cevo_record_provenance(cevo_writer *writer, const cevo_settings *settings, int ranks)
{
    g_autofree char *deck = cevo_settings_to_deck(settings), *libraries = cevo_library_versions();
    cevo_write_text(writer, "settings", deck);
    cevo_write_text(writer, "cevo_version", CEVO_VERSION);
    cevo_write_text(writer, "libraries", libraries);
    cevo_write_number(writer, "ranks", ranks);
}
