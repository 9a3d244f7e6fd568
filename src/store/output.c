#include "store/output.h"

#include "mpi/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

static int refuse_to_replace(const char *path, cevo_error *err)
{
    return cevo_fail(err, CEVO_BAD_INPUT, "%s exists; give --force to replace it", path);
}

static int refuse_to_write(const char *path, int code, cevo_error *err)
{
    return cevo_fail(err, code, "cannot write %s: %s", path, g_strerror(errno));
}

static int check_target(const char *path, const cevo_settings *settings, cevo_error *err)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return errno == ENOENT ? CEVO_OK : refuse_to_write(path, CEVO_BAD_INPUT, err);
    if (!S_ISREG(file.st_mode))
        return cevo_fail(err, CEVO_BAD_INPUT, "the output %s is not an ordinary file", path);
    bool is_input = is_same_file(&file, settings->input) || is_same_file(&file, settings->deck);
    for (const char *const *operand = settings->operands; *operand; operand++)
        is_input |= is_same_file(&file, *operand);
    if (is_input) return cevo_fail(err, CEVO_BAD_INPUT, "the output %s is also an input", path);
    return settings->force ? CEVO_OK : refuse_to_replace(path, err);
}

int cevo_output_reserve(cevo_team team, const char *path, const cevo_settings *settings,
                        cevo_output *output, cevo_error *err)
{
    if (!path) return cevo_fail(err, CEVO_BAD_INPUT, "name the file to write, with -o FILE");
    char partial[PATH_MAX] = "";
    if (team.rank == 0 && !check_target(path, settings, err)) {
        g_autofree char *folder = g_path_get_dirname(path);
        g_snprintf(partial, sizeof partial, "%s/cevo-partial-XXXXXX", folder);
        int file = g_mkstemp_full(partial, O_RDWR, 0666);
        if (file < 0 || close(file) != 0) refuse_to_write(path, CEVO_BAD_INPUT, err);
    }
    if (cevo_agree(team, err)) return err->code;
    cevo_team_broadcast(team, partial, sizeof partial, 0);
    *output = (cevo_output){path, g_strdup(partial), settings->force, team.rank == 0};
    cevo_unfinished_add(output->partial);
    return CEVO_OK;
}

static int rename_partial(const cevo_output *output, cevo_error *err)
{
    int file = open(output->partial, O_RDWR);
    bool flushed = file >= 0 && fsync(file) == 0;
    if (file >= 0 && close(file) != 0) flushed = false;
    if (!flushed) return refuse_to_write(output->path, CEVO_FAILED, err);
    /* Unlike rename, link refuses a name that another job has taken meanwhile. */
    if (!output->force && link(output->partial, output->path) == 0) return CEVO_OK;
    if (!output->force && errno == EEXIST) return refuse_to_replace(output->path, err);
    if (rename(output->partial, output->path) == 0) return CEVO_OK;
    return refuse_to_write(output->path, CEVO_FAILED, err);
}

int cevo_output_publish(cevo_team team, cevo_output *output, cevo_error *err)
{
    if (output->owner) rename_partial(output, err);
    cevo_agree(team, err);
    cevo_output_clear(output);
    return err->code;
}

void cevo_output_clear(cevo_output *output)
{
    if (!output->partial) return;
    if (output->owner) unlink(output->partial);
    cevo_unfinished_remove(output->partial);
    g_clear_pointer(&output->partial, g_free);
}
