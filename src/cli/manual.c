#include "cli/manual.h"

#include "cli/help.h"

#include <stdio.h>

static int finish(void)
{
    return fflush(stdout) != 0 || ferror(stdout) ? CEVO_FAILED : CEVO_OK;
}

/* One line of roff, in which nothing is a request, an escape or a typographer's hyphen. */
static void print_roff(const char *font, const char *text)
{
    g_autoptr(GString) line = g_string_new(text);
    g_string_replace(line, "\\", "\\e", 0);
    g_string_replace(line, "-", "\\-", 0);
    printf("\\&\\f%s%s\\fR\n", font, line->str);
}

static void print_roff_entry(int indent, const char *term, const char *explanation)
{
    printf(".RS %d\n.TP\n", 2 * (indent - 2));
    print_roff("B", term);
    print_roff("R", explanation);
    printf(".RE\n");
}

static void print_section_head(const cevo_setting *setting)
{
    const char *separator = "For ";
    printf(".SS %s\n", cevo_section_names[setting->section]);
    for (size_t i = 0; i < cevo_command_table.count; i++) {
        const cevo_command *command = cevo_catalogue_row(&cevo_command_table, i);
        if (!cevo_command_takes(command, setting)) continue;
        printf("%s\\fB%s\\fR", separator, command->name);
        separator = ", ";
    }
    printf(".\n");
}

int cevo_print_man_page(void)
{
    printf(".TH CEVO 1 \"\" \"cevo " CEVO_VERSION "\"\n.nh\n.ad l\n"
           ".SH NAME\ncevo \\- forecast how a network's communities will change\n"
           ".SH SYNOPSIS\n[\\fBmpirun \\-n\\fR N] \\fBcevo\\fR COMMAND ... [OPTIONS]\n"
           ".SH DESCRIPTION\n"
           "cevo cuts a list of timed edges into snapshots, finds and tracks their communities,\n"
           "and forecasts which will continue, grow, shrink, merge, split or dissolve.\n"
           "Results go to standard output; progress and errors go to standard error.\n"
           ".SH COMMANDS\n");
    for (size_t i = 0; i < cevo_command_table.count; i++) {
        const cevo_command *command = cevo_catalogue_row(&cevo_command_table, i);
        g_autofree char *term = g_strconcat("cevo ", command->name, " ", command->usage, NULL);
        print_roff_entry(2, term, command->summary);
    }
    printf(".SH OPTIONS\nEach is also a key in a deck. Defaults are in [brackets].\n");
    cevo_section section = CEVO_SECTIONS;
    for (size_t i = 0; i < cevo_setting_table.count; i++) {
        const cevo_setting *setting = cevo_catalogue_row(&cevo_setting_table, i);
        if (setting->section != section) print_section_head(setting);
        section = setting->section;
        cevo_explain_setting(setting, print_roff_entry);
    }
    printf(".SH EXIT STATUS\n0 when done, 2 for bad input or usage, and 1 for any other failure.\n"
           ".SH EXAMPLE\n");
    print_roff("R", "mpirun -n 2 cevo run edges.txt.gz --window 90d --step 30d -o run.h5");
    printf(".SH SEE ALSO\n"
           "\\fBmpirun\\fR(1), \\fBcevo\\-report \\-\\-help\\fR, and the manual in share/doc/cevo\n"
           "beside this page's share/man.\n");
    return finish();
}

static void print_option_cases(void)
{
    for (size_t c = 0; c < cevo_command_table.count; c++) {
        const cevo_command *command = cevo_catalogue_row(&cevo_command_table, c);
        printf("    *:%s:*:-*) words='--help", command->name);
        for (size_t i = 0; i < cevo_setting_table.count; i++) {
            const cevo_setting *setting = cevo_catalogue_row(&cevo_setting_table, i);
            if (cevo_command_takes(command, setting)) printf(" --%s", setting->name);
        }
        printf("' ;;\n");
    }
}

static void print_names(const cevo_catalogue *table)
{
    printf(") words='");
    for (size_t i = 0; i < table->count; i++) printf(" %s", cevo_catalogue_name(table, i));
    printf("' ;;\n");
}

int cevo_print_completion(void)
{
    printf("# Completes cevo's commands, options and choices, and otherwise file names.\n"
           "_cevo() {\n"
           "    local words='' listed=''\n"
           "    # The word's number, the command, the word before, and the word.\n"
           "    case $COMP_CWORD:${COMP_WORDS[1]}:$3:$2 in\n"
           "    1:*");
    print_names(&cevo_command_table);
    print_option_cases();
    for (size_t i = 0; i < cevo_setting_table.count; i++) {
        const cevo_setting *setting = cevo_catalogue_row(&cevo_setting_table, i);
        if (!cevo_setting_choices(setting)->count) continue;
        printf("    *:--%s:*", setting->name);
        print_names(cevo_setting_choices(setting));
    }
    printf("    esac\n"
           "    [[ $2 == *,* ]] && listed=${2%%,*},\n"
           "    mapfile -t COMPREPLY < <(compgen -P \"$listed\" -W \"$words\" -- \"${2##*,}\")\n"
           "}\n"
           "complete -o default -F _cevo cevo\n");
    return finish();
}
