/* Tables as CSV (RFC 4180). */
#pragma once

#include "store/reader.h"

#include <stdio.h>

/* Local. Writes one of the file's tables, with a header, and nodes by name. Unless `raw`, text that
 * a spreadsheet would run as a formula gets a leading apostrophe. */
int cevo_csv_write(const cevo_reader *reader, const char *table, bool raw, FILE *out);
