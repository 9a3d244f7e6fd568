#include "store/readback.h"

#include "kernels/random.h"

enum { SLAB_BYTES = 1 << 20 };

static void free_expectation(void *expected)
{
    g_free(((cevo_expectation *)expected)->path);
    g_free(expected);
}

GPtrArray *cevo_readback_new(void)
{
    return g_ptr_array_new_with_free_func(free_expectation);
}

cevo_expectation *cevo_readback_expect(GPtrArray *all, const char *path, const cevo_column *column,
                                       int64_t first)
{
    for (guint i = 0; i < all->len; i++)
        if (g_str_equal(((cevo_expectation *)all->pdata[i])->path, path)) return all->pdata[i];
    cevo_expectation fresh = {g_strdup(path), column->type, column->size, cevo_column_width(column),
                              first};
    g_ptr_array_add(all, g_memdup2(&fresh, sizeof fresh));
    return all->pdata[all->len - 1];
}

uint64_t cevo_checksum(uint64_t key, const void *values, size_t size)
{
    const char *bytes = values;
    uint64_t sum = key * CEVO_GOLDEN + size, word;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        sum = (sum ^ word ^ sum >> 32) * CEVO_GOLDEN;
    }
    for (word = 0; size > 0; size--) word = word << 8 | (uint8_t)*bytes++;
    return cevo_scramble(sum ^ word);
}

void cevo_readback_add(cevo_expectation *expected, int64_t first, int64_t count, const void *values)
{
    size_t size = expected->size * expected->width;
    for (int64_t i = 0; i < count; i++) {
        const char *bytes = (const char *)values + i * size;
        if (expected->type != CEVO_STRING) {
            expected->checksum += cevo_checksum(first + i, bytes, size);
            continue;
        }
        const char *text = ((char *const *)values)[i];
        expected->checksum += cevo_checksum(first + i, text, text ? strlen(text) : 0);
    }
}

/* This rank's slice of the rows, less what this rank wrote: over the team, zero. */
static uint64_t discrepancy(cevo_team team, hid_t file, const cevo_expectation *expected)
{
    g_auto(cevo_handle) dataset = H5Dopen2(file, expected->path, H5P_DEFAULT);
    g_auto(cevo_handle) type = cevo_hdf5_type(expected->type, expected->size);
    cevo_expectation found = *expected;
    found.checksum = 0;
    bool whole = cevo_hdf5_shape(dataset, &found.rows, &found.width) &&
                 found.rows == expected->rows && found.width == expected->width;
    int64_t slab = SLAB_BYTES / (int64_t)(expected->size * expected->width) + 1;
    g_autofree void *values = g_malloc_n(slab, expected->size * expected->width);
    cevo_range slice = cevo_team_slice(team, expected->rows - expected->first);
    for (int64_t at = slice.first; whole && at < slice.end; at += slab) {
        int64_t first = expected->first + at, count = MIN(slab, slice.end - at);
        whole = cevo_hdf5_read_rows(dataset, type, first, count, found.width, values) >= 0;
        if (whole) cevo_readback_add(&found, first, count, values);
        if (whole && found.type == CEVO_STRING)
            for (int64_t i = 0; i < count; i++) H5free_memory(((char **)values)[i]);
    }
    return found.checksum - expected->checksum + !whole;
}

bool cevo_readback_matches(cevo_team team, const char *file_name, const GPtrArray *all)
{
    g_auto(cevo_handle) access = cevo_hdf5_access();
    g_auto(cevo_handle) file = H5Fopen(file_name, H5F_ACC_RDONLY, access);
    g_autofree uint64_t *discrepancies = CEVO_NEW(uint64_t, all->len + 1);
    for (guint i = 0; i < all->len; i++) discrepancies[i] = discrepancy(team, file, all->pdata[i]);
    discrepancies[all->len] = file < 0;
    cevo_team_reduce(team, discrepancies, all->len + 1, MPI_UINT64_T, MPI_SUM);
    for (guint i = 0; i <= all->len; i++)
        if (discrepancies[i]) return false;
    return true;
}
