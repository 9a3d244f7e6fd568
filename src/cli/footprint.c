#include "cli/footprint.h"

#include "mpi/memory.h"

/* Bytes, from the peaks of runs on generated networks. */
#define PROGRAM 40e6
#define A_WINDOW_ROW 100
#define A_HISTORY_ROW 100

/* Every rank of a team holds the whole snapshot, and its history if a family looks back. */
static double largest_snapshot(const cevo_batch *batch)
{
    double most = 0;
    for (int32_t k = 0; k < batch->windows->count; k++) {
        double history = batch->lookback ? cevo_batch_history(batch, k) : 0;
        most =
            MAX(most, A_WINDOW_ROW * (double)batch->windows->at[k].rows + A_HISTORY_ROW * history);
    }
    return most;
}

int cevo_footprint_check(const cevo_batch *batch, const cevo_settings *settings, cevo_error *err)
{
    const cevo_stream *stream = batch->stream;
    double row = sizeof(cevo_contact) + (stream->weights ? sizeof(double) : 0);
    double shared = row * (double)stream->rows / batch->world.size;
    double needed = PROGRAM + shared + largest_snapshot(batch);
    cevo_allowance allowed = cevo_memory_allowance(batch->world, settings->memory);
    g_autofree char *need = g_format_size_full((uint64_t)needed, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *limit = g_format_size_full((uint64_t)allowed.bytes, G_FORMAT_SIZE_IEC_UNITS);
    if (needed > allowed.bytes)
        cevo_fail(err, CEVO_FAILED,
                  "a rank needs at least %s of memory, and %s allows it %s; give each rank more, "
                  "or use %s",
                  need, allowed.source, limit,
                  2 * shared > needed ? "more nodes" : "a shorter --window or --lookback");
    return cevo_agree(batch->world, err);
}
