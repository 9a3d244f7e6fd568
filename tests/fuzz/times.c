/* Times and spans. A time must come back from its own printed form. */
#include "fuzz.h"
#include "windows/spans.h"
#include "windows/windows.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    const cevo_stream dated = {.ticks_a_second = 1, .unit = "dates"};
    cevo_span span;
    if (!cevo_span_parse(&dated, "window", text, &span, &(cevo_error){0}))
        g_assert_cmpfloat(cevo_span_after(&dated, 0, span), >=, 0);

    cevo_time time, again;
    cevo_time_kind kind = cevo_time_parse((cevo_field){(const char *)data, size}, &time);
    if (!kind || time.disputed) return 0;
    g_assert_true(isfinite(time.value[0]));
    g_autofree char *printed = cevo_time_format(time.value[0], kind == CEVO_DATE);
    g_assert_true(cevo_time_parse(cevo_field_of(printed), &again));
    g_assert_cmpfloat_with_epsilon(again.value[0], time.value[0], 1e-4);
    return 0;
}
