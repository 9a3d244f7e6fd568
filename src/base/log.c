#include "base/log.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, SECONDS_BETWEEN_LINES = 10 };

static bool speaking, bar_shown;

void cevo_log_enable(bool enabled)
{
    speaking = enabled;
}

static void erase_bar(void)
{
    if (bar_shown) fputs("\r\033[K", stderr);
    bar_shown = false;
}

void cevo_log(const char *format, ...)
{
    if (!speaking) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    erase_bar();
    fprintf(stderr, "%s\n", line);
}

void cevo_progress(const char *task, double done)
{
    static double started, last_shown;
    if (!speaking) return;
    double now = (double)g_get_monotonic_time() / G_USEC_PER_SEC;
    if (done <= 0) {
        started = last_shown = now;
        return;
    }
    if (done >= 1) {
        cevo_log("%s: done in %.1f s", task, now - started);
        return;
    }
    bool terminal = isatty(STDERR_FILENO);
    if (now - last_shown < (terminal ? 0.1 : SECONDS_BETWEEN_LINES)) return;
    last_shown = now;
    long left = (long)((now - started) * (1 - done) / done) + 1;
    g_autofree char *state = g_strdup_printf("%2d%%, %ld:%02ld:%02ld left", (int)(100 * done),
                                             left / 3600, left / 60 % 60, left % 60);
    if (!terminal) {
        cevo_log("%s: %s", task, state);
        return;
    }
    g_autofree char *bar = g_strnfill((size_t)(done * BAR_WIDTH), '#');
    erase_bar();
    fprintf(stderr, "%s [%-*s] %s", task, BAR_WIDTH, bar, state);
    bar_shown = true;
}
