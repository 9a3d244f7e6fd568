#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>

/* cevo never calls setlocale, so printf and strtod use the C locale. */

void cevo_append_double(GString *text, double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", value);
    if (strtod(digits, NULL) != value) snprintf(digits, sizeof digits, "%.17g", value);
    g_string_append(text, digits);
}

void cevo_append_float(GString *text, float value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.9g", value);
    g_string_append(text, digits);
}
