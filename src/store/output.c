#include "store/output.h"

#include "mpi/runtime.h"
#include "store/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The files in the folder, besides its lock. */
#define PARTIAL "partial-"
#define ASIDE "checkpoint-"

enum { SPARE_BYTES = 1 << 20, LONGEST_STEM = 200 };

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

static bool is_run(const char *path)
{
    cevo_error err = {0};
    cevo_reader run = cevo_reader_open(path, path, &err);
    cevo_reader_clear(&run);
    return !err.code;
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
    if (settings->force || (settings->resume && is_run(path))) return CEVO_OK;
    return refuse_to_replace(path, err);
}

static char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (strlen(name) <= LONGEST_STEM) return g_strconcat(path, ".unfinished", NULL);
    return g_strdup_printf("%.*scevo-%08x.unfinished", (int)(name - path), path, g_str_hash(name));
}

static void remove_all(const cevo_output *output, const char *prefix)
{
    g_autoptr(GDir) folder = g_dir_open(output->folder, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(output->folder, name, NULL);
        if (g_str_has_prefix(name, prefix)) unlink(path);
    }
}

/* The lock dies with its job, however that ends, so its holder knows that any partial file is a
 * dead job's. On a file system without locks, jobs share the folder and sweep nothing. */
static int take_folder(cevo_output *output, cevo_error *err)
{
    if ((mkdir(output->folder, 0777) != 0 && errno != EEXIST) ||
        (output->lock = open(output->lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) < 0) {
        refuse_to_write(output->path, errno == ENOSPC ? CEVO_FAILED : CEVO_BAD_INPUT, err);
        rmdir(output->folder);
        return err->code;
    }
    bool locked = flock(output->lock, LOCK_EX | LOCK_NB) == 0;
    struct stat file;
    if ((!locked && errno == EWOULDBLOCK) || fstat(output->lock, &file) != 0 ||
        !is_same_file(&file, output->lock_path)) {
        close(output->lock);
        return cevo_fail(err, CEVO_BAD_INPUT, "another job is writing %s", output->path);
    }
    output->owner = true;
    if (locked) remove_all(output, PARTIAL);
    return CEVO_OK;
}

int cevo_output_reserve(cevo_team team, const char *path, const cevo_settings *settings,
                        cevo_output *output, cevo_error *err)
{
    if (!path) return cevo_fail(err, CEVO_BAD_INPUT, "name the file to write, with -o FILE");
    *output = (cevo_output){path, .folder = folder_of(path),
                            .replaces = settings->force || settings->resume};
    output->lock_path = g_build_filename(output->folder, "lock", NULL);
    char partial[PATH_MAX] = "";
    if (team.rank == 0 && !check_target(path, settings, err) && !take_folder(output, err)) {
        g_snprintf(partial, sizeof partial, "%s/" PARTIAL "XXXXXX", output->folder);
        int file = g_mkstemp_full(partial, O_RDWR, 0666);
        if (file < 0 || close(file) != 0) refuse_to_write(path, CEVO_BAD_INPUT, err);
    }
    if (cevo_agree(team, err)) return err->code;
    cevo_team_broadcast(team, partial, sizeof partial, 0);
    output->partial = g_strdup(partial);
    cevo_unfinished_add(output->partial);
    cevo_unfinished_add(output->lock_path);
    cevo_unfinished_add(output->folder);
    return CEVO_OK;
}

char *cevo_output_aside(const cevo_output *output, const char *name)
{
    return g_strconcat(output->folder, "/" ASIDE, name, NULL);
}

bool cevo_output_has_room(const cevo_output *output, int64_t bytes)
{
    struct statvfs disk;
    return statvfs(output->folder, &disk) != 0 || !disk.f_blocks ||
           (double)disk.f_bavail * (double)disk.f_frsize >= (double)(bytes + SPARE_BYTES);
}

static int rename_partial(const cevo_output *output, cevo_error *err)
{
    int file = open(output->partial, O_RDWR);
    bool flushed = file >= 0 && fsync(file) == 0;
    if (file >= 0 && close(file) != 0) flushed = false;
    if (!flushed) return refuse_to_write(output->path, CEVO_FAILED, err);
    /* Unlike rename, link refuses a name that another job has taken meanwhile. */
    if (!output->replaces && link(output->partial, output->path) == 0) return CEVO_OK;
    if (!output->replaces && errno == EEXIST) return refuse_to_replace(output->path, err);
    if (rename(output->partial, output->path) == 0) return CEVO_OK;
    return refuse_to_write(output->path, CEVO_FAILED, err);
}

int cevo_output_publish(cevo_team team, cevo_output *output, cevo_error *err)
{
    if (output->owner && !rename_partial(output, err)) remove_all(output, ASIDE);
    cevo_agree(team, err);
    cevo_output_clear(output);
    return err->code;
}

void cevo_output_clear(cevo_output *output)
{
    if (output->owner) {
        if (output->partial) unlink(output->partial);
        unlink(output->lock_path);
        close(output->lock);
        rmdir(output->folder);
    }
    char *paths[] = {output->partial, output->lock_path, output->folder};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        cevo_unfinished_remove(paths[i]);
        g_free(paths[i]);
    }
    *output = (cevo_output){output->path};
}
