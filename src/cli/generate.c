#include "base/log.h"
#include "base/number.h"
#include "cli/commands.h"
#include "generate/contacts.h"
#include "store/output.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct {
    const cevo_output *output;
    struct archive *archive;
    GString *text; /* not yet written */
    cevo_error *err;
} text_file;

static void check(const text_file *file, la_ssize_t status)
{
    if (status < ARCHIVE_WARN)
        cevo_fail(file->err, CEVO_FAILED, "cannot write %s: %s", file->output->path,
                  g_strerror(archive_errno(file->archive)));
}

/* Compressed as the name's ending says. */
static text_file open_text(const cevo_output *output, const char *header, cevo_error *err)
{
    static const struct {
        const char *ending;
        int filter;
    } endings[] = {{".gz", ARCHIVE_FILTER_GZIP},
                   {".bz2", ARCHIVE_FILTER_BZIP2},
                   {".xz", ARCHIVE_FILTER_XZ},
                   {".zst", ARCHIVE_FILTER_ZSTD}};
    text_file file = {output, archive_write_new(), g_string_new(header), err};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(output->path, endings[i].ending))
            check(&file, archive_write_add_filter(file.archive, endings[i].filter));
    archive_write_set_filter_option(file.archive, "gzip", "timestamp", NULL); /* reproducible */
    archive_write_set_format_raw(file.archive);
    check(&file, archive_write_open_filename(file.archive, output->partial));
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    check(&file, archive_write_header(file.archive, entry));
    archive_entry_free(entry);
    return file;
}

static void flush_text(const text_file *file)
{
    check(file, archive_write_data(file->archive, file->text->str, file->text->len));
    g_string_truncate(file->text, 0);
}

static void close_text(const text_file *file)
{
    flush_text(file);
    check(file, archive_write_close(file->archive));
    archive_write_free(file->archive);
    g_string_free(file->text, TRUE);
}

static void add_row(const text_file *file, const int64_t numbers[3], char separator,
                    const char *end)
{
    for (int i = 0; i < 3; i++) {
        if (i) g_string_append_c(file->text, separator);
        cevo_append_integer(file->text, numbers[i]);
    }
    g_string_append(file->text, end);
    if (file->text->len >= 1 << 20) flush_text(file);
}

static void add_truth(const text_file *file, const cevo_society *society, int step)
{
    for (guint c = 0; c < society->circles->len; c++) {
        const cevo_circle *circle = CEVO_ITEMS(cevo_circle, society->circles) + c;
        bool last = step == society->settings->steps - 1;
        g_autofree char *end = g_strdup_printf(",%s\n", last ? "" : cevo_event_name(circle->fate));
        for (guint i = 0; i < circle->members->len; i++)
            add_row(file, (int64_t[]){step, c, CEVO_ITEMS(int64_t, circle->members)[i]}, ',', end);
    }
}

static void write_network(const cevo_settings *settings, const cevo_output *edge_output,
                          const cevo_output *truth_output, cevo_error *err)
{
    int64_t a_step = MAX(settings->edges / settings->steps, 1), rows = 0;
    g_auto(cevo_society) society =
        cevo_society_found(settings, a_step / CEVO_CONTACTS_A_MEMBER + 1);
    text_file edges = open_text(edge_output, "", err);
    text_file truth = open_text(truth_output, "snapshot,community,node,event\n", err);
    for (int step = 0; step < settings->steps && !err->code; step++) {
        cevo_progress("generating", (double)step / settings->steps);
        if (step) cevo_society_advance(&society);
        g_autoptr(GArray) meetings = cevo_draw_meetings(&society, step, a_step);
        for (guint i = 0; i < meetings->len; i++, rows++) {
            cevo_meeting meeting = CEVO_ITEMS(cevo_meeting, meetings)[i];
            add_row(&edges, (int64_t[]){meeting.source, meeting.target, meeting.time}, ' ', "\n");
        }
        add_truth(&truth, &society, step);
    }
    close_text(&edges);
    close_text(&truth);
    if (!err->code)
        cevo_log("%ld edges among %ld nodes in %s, and the truth in %s; run them with --window 30d",
                 (long)rows, (long)society.next_node, edge_output->path, truth_output->path);
}

int cevo_generate(cevo_team world, cevo_settings *settings, cevo_error *err)
{
    g_auto(cevo_output) edges = {0}, truth = {0};
    if (cevo_output_reserve(world, settings->output, settings, &edges, err)) return err->code;
    g_autofree char *beside = g_strconcat(settings->output, ".truth.csv", NULL);
    const char *truth_path = settings->truth ? settings->truth : beside;
    if (g_str_equal(truth_path, settings->output))
        return cevo_fail(err, CEVO_BAD_INPUT, "--truth and --output name the same file");
    if (cevo_output_reserve(world, truth_path, settings, &truth, err)) return err->code;
    if (world.rank == 0) write_network(settings, &edges, &truth, err);
    if (cevo_agree(world, err) || cevo_output_publish(world, &truth, err)) return err->code;
    return cevo_output_publish(world, &edges, err);
}
