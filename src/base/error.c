#include "base/error.h"

#include <stdlib.h>

int cevo_fail(cevo_error *err, int code, const char *format, ...)
{
    if (err->code != CEVO_OK) return err->code;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(err->text, sizeof err->text, format, arguments);
    va_end(arguments);
    return err->code = code;
}

void cevo_fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_logv(NULL, G_LOG_LEVEL_ERROR, format, arguments); /* to the handler in mpi/runtime.c */
    va_end(arguments);
    abort();
}
