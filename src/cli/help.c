#include "cli/help.h"

#include "detect/detectors.h"
#include "track/ged.h"
#include "track/importance.h"
#include "train/protocols.h"

#include <stdio.h>

enum { TERM_WIDTH = 28, LINE_WIDTH = 100 };

static void print_entry(int indent, const char *term, const char *explanation)
{
    int column = printf("%*s%-*s", indent, "", TERM_WIDTH - indent - 1, term);
    g_auto(GStrv) words = g_strsplit(explanation, " ", -1);
    for (char **word = words; *word; word++) {
        if (column + 1 + (int)strlen(*word) > LINE_WIDTH)
            column = printf("\n%*s", TERM_WIDTH - 1, "") - 1;
        column += printf(" %s", *word);
    }
    printf("\n");
}

const cevo_catalogue *cevo_setting_choices(const cevo_setting *setting)
{
    static const cevo_catalogue none = {0};
    const cevo_catalogue *const tables[] = {&cevo_detector_table,   &cevo_tracker_table,
                                            &cevo_importance_table, &cevo_classifier_table,
                                            &cevo_method_table,     &cevo_protocol_table};
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++)
        if (g_str_equal(tables[t]->kind, setting->name)) return tables[t];
    return &none;
}

void cevo_explain_setting(const cevo_setting *setting, cevo_entry_printer *print)
{
    bool flag = setting->type == CEVO_FLAG;
    g_autofree char *term =
        g_strconcat(g_str_equal(setting->name, "output") ? "-o, --" : "--", setting->name,
                    flag ? NULL : " ", setting->placeholder, NULL);
    g_autofree char *explanation = g_strconcat(
        setting->help, setting->fallback && !flag ? " [" : NULL, setting->fallback, "]", NULL);
    print(2, term, explanation);
    const cevo_catalogue *choices = cevo_setting_choices(setting);
    for (size_t i = 0; i < choices->count; i++) {
        const char *const *row = cevo_catalogue_row(choices, i);
        print(6, row[0], row[1]);
    }
}

static void print_overview(void)
{
    printf(
        "cevo forecasts how a network's communities will change: which will continue, grow,\n"
        "shrink, merge, split or dissolve. Every command works bare, under mpirun and under srun.\n"
        "\nusage: cevo COMMAND ... [OPTIONS]\n\n");
    for (size_t i = 0; i < cevo_command_table.count; i++) {
        const cevo_command *command = cevo_catalogue_row(&cevo_command_table, i);
        printf("  %-8s %-23s %s\n", command->name, command->usage, command->summary);
    }
    printf("\n'cevo COMMAND --help' lists its options, and 'cevo --version' gives the version.\n"
           "\nexample: mpirun -n 2 cevo run edges.txt.gz --window 90d --step 30d -o run.h5\n");
}

void cevo_print_help(const cevo_command *command)
{
    if (!command) {
        print_overview();
        return;
    }
    printf("usage: cevo %s %s [OPTIONS]\n\n%s Defaults are in [brackets]%s.\n", command->name,
           command->usage, command->summary,
           command->starts_from_run ? ";\nthe settings stored in RUN.h5 replace them" : "");
    cevo_section section = CEVO_SECTIONS;
    for (size_t i = 0; i < cevo_setting_table.count; i++) {
        const cevo_setting *setting = cevo_catalogue_row(&cevo_setting_table, i);
        if (!cevo_command_takes(command, setting)) continue;
        if (setting->section != section) printf("\n%s\n", cevo_section_names[setting->section]);
        section = setting->section;
        cevo_explain_setting(setting, print_entry);
    }
}
