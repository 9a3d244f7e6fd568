/* What writing and reading a run's file have in common. */
#pragma once

#include "base/schema.h"

#include <hdf5.h>

enum { CEVO_FORMAT_VERSION = 1 };

/* An identifier of any kind, released when it goes out of scope. */
typedef hid_t cevo_handle;
void cevo_handle_release(cevo_handle handle);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(cevo_handle, cevo_handle_release, H5I_INVALID_HID)

/* `size` matters only for labels. */
cevo_handle cevo_hdf5_type(cevo_type type, size_t size);

/* File access that is quiet about errors, and takes no locks: cluster file systems often lack
 * them, and a file is never written under its final name. */
cevo_handle cevo_hdf5_access(void);

/* Adds `count` whole rows to a dataspace's selection. */
herr_t cevo_hdf5_select_rows(hid_t space, int64_t first, int64_t count);

/* Rows first .. first + count - 1, of `width` values each. Negative on failure. */
herr_t cevo_hdf5_read_rows(hid_t dataset, hid_t type, int64_t first, int64_t count, int width,
                           void *values);

/* The extent along the first axis, and the second (1 if there is none). False on failure. */
bool cevo_hdf5_shape(hid_t dataset, int64_t *rows, int *width);
