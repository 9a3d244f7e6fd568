#include "support/input.h"

#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char path[4096];

static void remove_input(void)
{
    remove(path);
}

const char *input_file(const char *text)
{
    cevo_team_wait(world);
    if (world.rank == 0 && !*path) {
        g_snprintf(path, sizeof path, "%s/edges-XXXXXX", g_get_tmp_dir());
        close(g_mkstemp(path));
        atexit(remove_input);
    }
    if (world.rank == 0) assert_true(g_file_set_contents(path, text, -1, NULL));
    cevo_team_broadcast(world, path, sizeof path, 0);
    return path;
}

cevo_settings settings_from(const char *deck)
{
    cevo_settings settings = cevo_settings_default();
    cevo_error err = {0};
    g_autofree char *lines = g_strdelimit(g_strdup(deck ? deck : ""), ";", '\n');
    cevo_settings_apply_deck(&settings, lines, strlen(lines), "deck", ".", &err);
    assert_string_equal(err.text, "");
    return settings;
}

int read_text(const char *text, cevo_settings *settings, cevo_stream *stream, cevo_error *err)
{
    settings->input = input_file(text);
    return cevo_stream_read(world, settings, stream, err);
}

void assert_contains(const char *text, const char *part, const char *input)
{
    if (!strstr(text, part)) fail_msg("'%s' lacks '%s', for:\n%.300s", text, part, input);
}
