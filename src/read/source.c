#include "read/source.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_SIZE = 1 << 18 };
#define LARGEST_TEXT (INT64_C(1) << 40)

const char *cevo_source_name(const char *path)
{
    return g_str_equal(path, "-") ? "standard input" : path;
}

/* Publishers and file managers leave notes beside the data. */
static bool holds_data(const char *path)
{
    return !g_regex_match_simple("(^|/)(\\.|readme|licen[cs]e|meta\\.|ent\\.|_success|thumbs\\.db|"
                                 "desktop\\.ini)[^/]*$|~$",
                                 path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static int compare_naturally(const void *a, const void *b)
{
    g_autofree char *left = g_utf8_make_valid(*(char *const *)a, -1);
    g_autofree char *right = g_utf8_make_valid(*(char *const *)b, -1);
    g_autofree char *left_key = g_utf8_collate_key_for_filename(left, -1);
    g_autofree char *right_key = g_utf8_collate_key_for_filename(right, -1);
    return strcmp(left_key, right_key);
}

int cevo_folder_list(const char *folder, GPtrArray *paths, cevo_error *err)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &error);
    if (!entries) return cevo_fail(err, CEVO_BAD_INPUT, "%s", error->message);
    for (const char *name; (name = g_dir_read_name(entries));)
        if (holds_data(name)) g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    if (!paths->len) return cevo_fail(err, CEVO_BAD_INPUT, "%s: the folder is empty", folder);
    g_ptr_array_sort(paths, compare_naturally);
    for (guint i = 0; i < paths->len; i++)
        if (g_file_test(paths->pdata[i], G_FILE_TEST_IS_DIR))
            return cevo_fail(err, CEVO_BAD_INPUT,
                             "%s holds the folder %s; name a folder with one file a snapshot",
                             folder, (char *)paths->pdata[i]);
    return CEVO_OK;
}

static int refuse_archive(const cevo_source *source, cevo_error *err)
{
    const char *cause = archive_error_string(source->archive);
    return cevo_fail(err, CEVO_BAD_INPUT, "%s: the archive is cut off or damaged (%s)",
                     source->name, cause ? cause : "cannot unpack it");
}

/* The path of the archive's next data file, or NULL. */
static const char *next_member(cevo_source *source, cevo_error *err)
{
    struct archive_entry *entry;
    for (int status; (status = archive_read_next_header(source->archive, &entry)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            refuse_archive(source, err);
            break;
        }
        const char *path = archive_entry_pathname(entry);
        if (archive_format(source->archive) == ARCHIVE_FORMAT_RAW || !path) return "data";
        if (g_str_equal(path, "[Content_Types].xml") || g_str_equal(path, "mimetype") ||
            g_str_has_prefix(path, "xl/") || g_str_has_prefix(path, "docProps/")) {
            cevo_fail(err, CEVO_BAD_INPUT, "%s is a workbook; save the sheet as CSV", source->name);
            break;
        }
        if (archive_entry_filetype(entry) == AE_IFREG && holds_data(path)) return path;
    }
    return NULL;
}

/* Appends up to BLOCK_SIZE bytes to the block, and notes the end. */
static int pull(cevo_source *source, cevo_error *err)
{
    size_t before = source->block->len;
    char *into = g_string_set_size(source->block, before + BLOCK_SIZE)->str + before;
    ssize_t got = source->archive ? archive_read_data(source->archive, into, BLOCK_SIZE)
                                  : pread(source->descriptor, into, BLOCK_SIZE, source->position);
    g_string_truncate(source->block, before + MAX(got, 0));
    if (got < 0 && source->archive) return refuse_archive(source, err);
    if (got < 0) return cevo_fail(err, CEVO_FAILED, "%s: %s", source->name, g_strerror(errno));
    source->position += got;
    source->ended = got == 0;
    if (source->position > LARGEST_TEXT)
        return cevo_fail(err, CEVO_BAD_INPUT, "%s: the text is past the limit of 1 TiB",
                         source->name);
    const char *another = source->ended && source->archive ? next_member(source, err) : NULL;
    if (another)
        cevo_fail(err, CEVO_BAD_INPUT,
                  "%s holds several files, among them %s; unpack it, and name a file or the folder",
                  source->name, another);
    return err->code;
}

static bool ends_line(const GString *text, size_t at)
{
    return text->str[at] == '\n' ||
           (text->str[at] == '\r' && at + 1 < text->len && text->str[at + 1] != '\n');
}

/* The length of the text up to the first line end at or after `from`, or 0. */
static size_t through_line_end(const GString *text, int64_t from)
{
    for (size_t at = MAX(from, 0); at < text->len; at++)
        if (ends_line(text, at)) return at + 1;
    return 0;
}

int cevo_source_next(cevo_source *source, cevo_error *err)
{
    GString *block = source->block;
    g_string_append_len(g_string_truncate(block, 0), source->rest->str, source->rest->len);
    source->offset = source->position - block->len;
    size_t whole = 0;
    while (!source->ended && (!whole || block->len < BLOCK_SIZE)) {
        if (pull(source, err)) return err->code;
        for (whole = block->len; whole && !ends_line(block, whole - 1);) whole--;
        if (!whole && block->len > CEVO_LONGEST_LINE + BLOCK_SIZE) source->ended = true;
    }
    size_t last = through_line_end(block, source->stop - source->offset);
    if (last) source->ended = true;
    if (last || !source->ended) {
        size_t kept = last ? last : whole;
        g_string_append_len(g_string_truncate(source->rest, 0), block->str + kept,
                            block->len - kept);
        g_string_truncate(block, kept);
    } else if (block->len > whole) {
        g_string_append_c(block, '\n');
    }
    return CEVO_OK;
}

static int open_descriptor(cevo_source *source, const char *path, cevo_error *err)
{
    *source = (cevo_source){.name = cevo_source_name(path),
                            .block = g_string_new(""),
                            .rest = g_string_new(""),
                            .stop = INT64_MAX};
    source->descriptor = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    if (source->descriptor >= 0) return CEVO_OK;
    return cevo_fail(err, CEVO_BAD_INPUT, "%s: %s", source->name, g_strerror(errno));
}

static int check_text(cevo_source *source, cevo_error *err)
{
    const GString *block = source->block;
    if (!block->len) return CEVO_OK;
    if (g_str_has_prefix(block->str, "\xff\xfe") || g_str_has_prefix(block->str, "\xfe\xff"))
        return cevo_fail(err, CEVO_BAD_INPUT, "%s is UTF-16 text; save it as UTF-8", source->name);
    if (memchr(block->str, 0, MIN(block->len, 4096)))
        return cevo_fail(err, CEVO_BAD_INPUT,
                         "%s is binary or UTF-16, and not UTF-8 text with an edge a line",
                         source->name);
    return CEVO_OK;
}

int cevo_source_open(cevo_source *source, const char *path, cevo_error *err)
{
    struct stat status = {0};
    if (open_descriptor(source, path, err)) return err->code;
    fstat(source->descriptor, &status);
    struct archive *archive = source->archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    if (archive_read_open_fd(archive, source->descriptor, BLOCK_SIZE) != ARCHIVE_OK)
        return refuse_archive(source, err);
    source->ended = !next_member(source, err);
    if (err->code || cevo_source_next(source, err)) return err->code;
    bool plain =
        archive_filter_count(archive) == 1 && archive_format(archive) == ARCHIVE_FORMAT_RAW;
    bool shared = S_ISREG(status.st_mode) && !g_str_equal(path, "-") &&
                  !g_str_has_prefix(path, "/dev/std") && !g_str_has_prefix(path, "/dev/fd/");
    if (plain && shared && !source->ended) source->size = status.st_size;
    return check_text(source, err);
}

int cevo_source_open_range(cevo_source *source, const char *path, int64_t first, int64_t end,
                           cevo_error *err)
{
    if (open_descriptor(source, path, err)) return err->code;
    source->position = first;
    source->stop = end;
    if (cevo_source_next(source, err) || first == 0) return err->code;
    size_t earlier = through_line_end(source->block, 0);
    g_string_erase(source->block, 0, earlier ? earlier : source->block->len);
    source->offset += earlier;
    return CEVO_OK;
}

void cevo_source_close(cevo_source *source)
{
    if (!source->block) return;
    archive_read_free(source->archive);
    if (source->descriptor >= 0) close(source->descriptor);
    g_string_free(source->block, TRUE);
    g_string_free(source->rest, TRUE);
    *source = (cevo_source){0};
}
