/* Edge lists for tests/mpi, from text. Everything here is collective. */
#pragma once

#include "read/stream.h"

/* The path of a file with this text, which the next call replaces. */
const char *input_file(const char *text);

/* The defaults, changed by a deck with ';' between its lines. */
cevo_settings settings_from(const char *deck);

int read_text(const char *text, cevo_settings *settings, cevo_stream *stream, cevo_error *err);

void assert_contains(const char *text, const char *part, const char *input);
