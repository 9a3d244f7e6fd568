#include "base/log.h"
#include "cli/help.h"
#include "cli/manual.h"
#include "cli/options.h"
#include "mpi/runtime.h"
#include "store/reader.h"

#include <errno.h>
#include <stdio.h>

#define SECTION(name) (1U << CEVO_##name)
#define WRITING (SECTION(GENERAL) | SECTION(OUTPUT))
#define READING (SECTION(GENERAL) | SECTION(INPUT) | SECTION(WINDOWS))
#define ANALYSIS (SECTION(COMMUNITIES) | SECTION(TRACKING) | SECTION(FEATURES) | SECTION(TRAINING))

static const cevo_command commands[] = {
    {"run", "INPUT -o RUN.h5", "From edges to communities, scores and the forecast.", cevo_run,
     WRITING | SECTION(JOB) | SECTION(RANDOMNESS) | READING | ANALYSIS, 0, G_MAXINT},
    {"inspect", "INPUT", "How a file is read, and which windows would suit it.", cevo_inspect,
     SECTION(RANDOMNESS) | READING, 0, G_MAXINT},
    {"evaluate", "RUN.h5", "Train and score again on a run's stored features.", cevo_evaluate,
     WRITING | SECTION(TRAINING), 1, 1, .starts_from_run = true},
    {"predict", "RUN.h5 INPUT -o NEW.h5", "Apply a run's settings and models to new edges.",
     cevo_predict, WRITING | SECTION(JOB) | READING, 1, G_MAXINT, .starts_from_run = true},
    {"export", "RUN.h5 TABLE", "Print a table as CSV, or evolution-graph or snapshot-graph.",
     cevo_export, SECTION(EXPORT), 2, 2},
    {"generate", "-o EDGES", "Make a network with planted events, and its ground truth.",
     cevo_generate, WRITING | SECTION(RANDOMNESS) | SECTION(GENERATOR), 0, 0},
};

const cevo_catalogue cevo_command_table = CEVO_CATALOGUE("command", commands);

static bool asks_for_help(char **argv)
{
    for (; *argv && !g_str_equal(*argv, "--"); argv++)
        if (g_str_equal(*argv, "--help") || g_str_equal(*argv, "-h")) return true;
    return false;
}

/* Local. Defaults, then a stored run's settings, then the deck, then the options. */
static int resolve_settings(const cevo_command *command, char **argv, cevo_settings *settings,
                            cevo_error *err)
{
    *settings = cevo_settings_default();
    if (cevo_options_apply(command, argv, settings, err) || !command->starts_from_run)
        return err->code;
    g_auto(cevo_reader) run = cevo_reader_open(settings->operands[0], settings->operands[0], err);
    if (err->code || cevo_read_settings(&run, settings)) return err->code;
    /* The stored bounds describe the stored input; the command decides whether they still hold. */
    if (command->sections & SECTION(WINDOWS)) settings->start = settings->end = NULL;
    return cevo_options_apply(command, argv, settings, err);
}

static int dispatch(cevo_team world, char **argv, cevo_error *err)
{
    if (!argv[0]) return cevo_fail(err, CEVO_BAD_INPUT, "name a command; see 'cevo --help'");
    if (g_str_equal(argv[0], "--version")) {
        if (world.rank == 0) printf("cevo %s\n", CEVO_VERSION);
        return CEVO_OK;
    }
    bool help = g_str_equal(argv[0], "help") || (argv[0][0] == '-' && asks_for_help(argv));
    const char *name = help ? argv[1] : argv[0];
    const cevo_command *command = name ? cevo_lookup(&cevo_command_table, name, err) : NULL;
    if (err->code) return err->code;
    if (!command || help || asks_for_help(argv)) {
        if (world.rank == 0) cevo_print_help(command);
        return CEVO_OK;
    }
    cevo_settings settings;
    resolve_settings(command, argv, &settings, err);
    if (cevo_agree(world, err)) return err->code;
    cevo_log_enable(world.rank == 0 && !settings.quiet);
    return command->run(world, &settings, err);
}

int main(int argc, char **argv)
{
    /* The build asks for these, perhaps on a login node where MPI may not start. */
    if (argc == 2 && g_str_equal(argv[1], "--man-page")) return cevo_print_man_page();
    if (argc == 2 && g_str_equal(argv[1], "--completion")) return cevo_print_completion();

    cevo_team world = cevo_runtime_start();
    cevo_error err = {0};
    dispatch(world, argv + MIN(argc, 1), &err);
    if (fflush(stdout) != 0 || ferror(stdout))
        cevo_fail(&err, CEVO_FAILED, "cannot write to standard output: %s", g_strerror(errno));
    if (cevo_agree(world, &err) && world.rank == 0) fprintf(stderr, "cevo: error: %s\n", err.text);
    cevo_runtime_stop();
    return err.code;
}
