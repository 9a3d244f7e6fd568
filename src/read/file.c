#include "read/file.h"

#include "mpi/stages.h"
#include "read/source.h"

#include <inttypes.h>

enum { READY_TAG = 20, BLOCK_TAG, NAP_MICROSECONDS = 50, LINE_BITS = 42 };

static MPI_Status await(cevo_team world, int sender, int tag)
{
    const char *interrupted = cevo_stage("wait");
    MPI_Status status;
    for (int arrived; MPI_Iprobe(sender, tag, world.comm, &arrived, &status), !arrived;)
        g_usleep(NAP_MICROSECONDS);
    cevo_stage(interrupted);
    return status;
}

/* Answers a rank that has asked for work, with a block and its offset or with nothing to end it.
 * Returns whether it was given the block. */
static bool answer(cevo_team world, int rank, cevo_source *source, bool *healthy)
{
    bool well;
    MPI_Recv(&well, 1, MPI_C_BOOL, rank, READY_TAG, world.comm, MPI_STATUS_IGNORE);
    *healthy &= well;
    bool given = source && *healthy;
    if (given) g_string_append_len(source->block, (char *)&source->offset, sizeof source->offset);
    MPI_Send(given ? source->block->str : NULL, given ? (int)source->block->len : 0, MPI_BYTE, rank,
             BLOCK_TAG, world.comm);
    return given;
}

/* The root unpacks, and parses a block itself only when no other rank is free to. */
static void deal(cevo_team world, cevo_source *source, cevo_parser *parser, cevo_error *err)
{
    int working = world.size - 1, turn = 0;
    bool healthy = true;
    do {
        int asked = false;
        for (int tried = 1; tried < world.size && !asked; tried++) {
            turn = turn % (world.size - 1) + 1;
            MPI_Iprobe(turn, READY_TAG, world.comm, &asked, MPI_STATUS_IGNORE);
        }
        if (asked)
            working -= !answer(world, turn, source, &healthy);
        else
            healthy = cevo_parser_take(parser, source->block, source->offset);
    } while (healthy && !source->ended && !cevo_source_next(source, err));
    for (; working > 0; working--)
        answer(world, await(world, MPI_ANY_SOURCE, READY_TAG).MPI_SOURCE, NULL, &healthy);
}

static void take_dealt(cevo_team world, cevo_parser *parser)
{
    g_autoptr(GString) block = g_string_new("");
    for (bool well = true;;) {
        MPI_Send(&well, 1, MPI_C_BOOL, 0, READY_TAG, world.comm);
        MPI_Status status = await(world, 0, BLOCK_TAG);
        int size;
        MPI_Get_count(&status, MPI_BYTE, &size);
        MPI_Recv(g_string_set_size(block, size)->str, size, MPI_BYTE, 0, BLOCK_TAG, world.comm,
                 MPI_STATUS_IGNORE);
        if (!size) return;
        int64_t offset;
        memcpy(&offset, block->str + size - sizeof offset, sizeof offset);
        well = cevo_parser_take(parser, g_string_truncate(block, size - sizeof offset), offset);
    }
}

/* The first block, with the lines above the rows, is the root's. */
static void take_range(cevo_team world, const char *path, int64_t head, int64_t size,
                       cevo_parser *parser, cevo_error *err)
{
    cevo_range range = cevo_team_slice(world, size - head + 1);
    g_auto(cevo_source) source = {0};
    cevo_source_open_range(&source, path, head - 1 + range.first, head - 1 + range.end, err);
    while (!err->code && cevo_parser_take(parser, source.block, source.offset) && !source.ended)
        cevo_source_next(&source, err);
}

/* Collective. Keeps the earliest of the ranks' remarks, unless an earlier file had one. */
static void locate(cevo_team world, const cevo_parser *parser, const cevo_remark *remark,
                   const char *name, int64_t file, cevo_finding *finding)
{
    if (finding->order) return;
    int64_t block = remark->met ? remark->block : INT64_MAX;
    cevo_team_reduce(world, &block, 1, MPI_INT64_T, MPI_MIN);
    if (block == INT64_MAX) return;
    bool mine = remark->met && remark->block == block;
    int64_t line = mine ? remark->line + 1 : 0;
    for (guint i = 0; i < parser->blocks->len; i++) {
        cevo_block_size earlier = CEVO_ITEMS(cevo_block_size, parser->blocks)[i];
        if (earlier.offset < block) line += earlier.lines;
    }
    line = cevo_team_sum(world, line);
    if (mine) g_strlcpy(finding->text, remark->text, sizeof finding->text);
    cevo_team_merge(world, finding->text, sizeof finding->text);
    g_snprintf(finding->place, sizeof finding->place, "%s:%" PRId64, name, line);
    finding->order = (file << LINE_BITS) + line;
}

static int find_layout(cevo_source *source, bool is_snapshot, const cevo_settings *settings,
                       cevo_layout *layout, cevo_error *err)
{
    int64_t line = 1;
    for (char *at = source->block->str; *at && source->block->len > CEVO_LONGEST_LINE; line++) {
        size_t length = strcspn(at, "\n");
        if (length >= CEVO_LONGEST_LINE)
            return cevo_fail(err, CEVO_BAD_INPUT,
                             "%s:%" PRId64 ": the line is longer than the limit of 4 MiB",
                             source->name, line);
        at += length + (at[length] != 0);
    }
    if (cevo_layout_find(source->block, source->name, is_snapshot, settings, layout, err))
        return err->code;
    if (layout->width || source->ended) return CEVO_OK;
    return cevo_fail(err, CEVO_BAD_INPUT, "%s has no row in its first 256 KiB", source->name);
}

int cevo_file_read(cevo_team world, const char *path, bool is_snapshot,
                   const cevo_settings *settings, cevo_parser *parser, cevo_findings *findings,
                   cevo_error *err)
{
    g_auto(cevo_source) source = {0};
    struct {
        cevo_layout layout;
        int64_t head, size;
    } plan = {0};
    if (world.rank == 0 && !cevo_source_open(&source, path, err)) {
        find_layout(&source, is_snapshot, settings, &plan.layout, err);
        plan.head = (int64_t)source.block->len;
        plan.size = source.size;
    }
    cevo_agree(world, err);
    cevo_team_broadcast(world, &plan, sizeof plan, 0);
    parser->layout = plan.layout;
    if (err->code || !plan.layout.width) return err->code;

    g_array_set_size(parser->blocks, 0);
    if (plan.size) {
        if (world.rank != 0 || cevo_parser_take(parser, source.block, 0))
            take_range(world, path, plan.head, plan.size, parser, err);
    } else if (world.rank == 0) {
        deal(world, &source, parser, err);
    } else {
        take_dealt(world, parser);
    }

    const char *name = cevo_source_name(path);
    int64_t file = findings->files++;
    cevo_finding fault = {0};
    locate(world, parser, &parser->fault, name, file, &fault);
    if (fault.order) {
        *err = (cevo_error){0}; /* damage that the root met further on */
        return cevo_fail(err, CEVO_BAD_INPUT, "%s: %s", fault.place, fault.text);
    }
    locate(world, parser, &parser->doubt, name, file, &findings->doubt);
    for (int i = 0; i < CEVO_READINGS; i++)
        locate(world, parser, &parser->against[i], name, file, &findings->against[i]);
    return cevo_agree(world, err);
}
