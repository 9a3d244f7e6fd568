/* Numbers as text that reads back exactly, whatever the locale. */
#pragma once

#include <glib.h>
#include <stdint.h>

void cevo_append_integer(GString *text, int64_t value);
void cevo_append_double(GString *text, double value);
void cevo_append_float(GString *text, float value);
