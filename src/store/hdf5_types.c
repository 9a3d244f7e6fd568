#include "store/hdf5_types.h"

void cevo_handle_release(cevo_handle handle)
{
    if (handle >= 0) H5Idec_ref(handle);
}

cevo_handle cevo_hdf5_type(cevo_type type, size_t size)
{
    const hid_t numbers[] = {H5T_NATIVE_UINT8, H5T_NATIVE_INT8,  H5T_NATIVE_INT32,
                             H5T_NATIVE_INT64, H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE};
    if (type < CEVO_LABEL) return H5Tcopy(numbers[type]);
    hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, type == CEVO_STRING ? H5T_VARIABLE : size);
    H5Tset_cset(text, H5T_CSET_UTF8);
    return text;
}

cevo_handle cevo_hdf5_access(void)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    /* Checksummed metadata, in a format that every HDF5 since 2008 reads. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    /* Each chunk is visited once, so caching it would only add a copy. */
    H5Pset_cache(access, 0, 0, 0, 1);
    return access;
}

static int dimensions(hid_t space, hsize_t extent[2])
{
    int rank = H5Sget_simple_extent_ndims(space);
    extent[0] = extent[1] = 1;
    return rank == 1 || rank == 2 ? H5Sget_simple_extent_dims(space, extent, NULL) : -1;
}

bool cevo_hdf5_shape(hid_t dataset, int64_t *rows, int *width)
{
    g_auto(cevo_handle) space = H5Dget_space(dataset);
    hsize_t extent[2];
    bool known = dimensions(space, extent) > 0 && extent[1] <= INT16_MAX;
    *rows = known ? (int64_t)extent[0] : 0;
    *width = known ? (int)extent[1] : 1;
    return known;
}

herr_t cevo_hdf5_select_rows(hid_t space, int64_t first, int64_t count)
{
    hsize_t extent[2];
    if (dimensions(space, extent) < 0) return -1;
    extent[0] = count;
    return H5Sselect_hyperslab(space, H5S_SELECT_OR, (hsize_t[]){first, 0}, NULL, extent, NULL);
}

herr_t cevo_hdf5_read_rows(hid_t dataset, hid_t type, int64_t first, int64_t count, int width,
                           void *values)
{
    if (count == 0) return 0;
    g_auto(cevo_handle) space = H5Dget_space(dataset);
    /* HDF5 copies whole runs only between dataspaces of equal rank. */
    g_auto(cevo_handle) memory = H5Screate_simple(H5Sget_simple_extent_ndims(space) > 1 ? 2 : 1,
                                                  (hsize_t[]){count, width}, NULL);
    if (H5Sselect_none(space) < 0 || cevo_hdf5_select_rows(space, first, count) < 0) return -1;
    return H5Dread(dataset, type, memory, space, H5P_DEFAULT, values);
}
