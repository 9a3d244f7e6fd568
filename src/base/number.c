#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* cevo never calls setlocale, so printf and strtod use the C locale. */

/* printf would be most of the time of an export. */
void cevo_append_integer(GString *text, int64_t value)
{
    char digits[24], *end = digits + sizeof digits, *first = end;
    for (int64_t left = value; left || first == end; left /= 10)
        *--first = (char)('0' + labs(left % 10));
    if (value < 0) *--first = '-';
    g_string_append_len(text, first, end - first);
}

void cevo_append_double(GString *text, double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", value);
    if (strtod(digits, NULL) != value) snprintf(digits, sizeof digits, "%.17g", value);
    g_string_append(text, digits);
}

void cevo_append_float(GString *text, float value)
{
    if (fabsf(value) < 1e9F && value == truncf(value)) {
        cevo_append_integer(text, (int64_t)value);
        return;
    }
    char digits[32];
    snprintf(digits, sizeof digits, "%.9g", value);
    g_string_append(text, digits);
}
