#include "cli/options.h"

enum { LARGEST_DECK = 1 << 20 };

/* What the command line says about each setting, by its row in the table. */
typedef struct {
    char **texts;
    gboolean *flags;
} typed_values;

/* Leaves in *argv whatever is not one of the command's options. */
static int parse(const cevo_command *command, char ***argv, typed_values typed, cevo_error *err)
{
    g_autofree GOptionEntry *entries = CEVO_NEW(GOptionEntry, cevo_setting_table.count + 1);
    GOptionEntry *entry = entries;
    for (size_t i = 0; i < cevo_setting_table.count; i++) {
        const cevo_setting *setting = cevo_catalogue_row(&cevo_setting_table, i);
        if (!cevo_command_takes(command, setting)) continue;
        bool flag = setting->type == CEVO_FLAG;
        /* FILENAME keeps the bytes as they were typed, whatever the locale. */
        *entry++ = (GOptionEntry){.long_name = setting->name,
                                  .short_name = g_str_equal(setting->name, "output") ? 'o' : 0,
                                  .arg = flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME,
                                  .arg_data = flag ? (void *)&typed.flags[i] : &typed.texts[i]};
    }
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (g_option_context_parse_strv(context, argv, &error)) return CEVO_OK;
    return cevo_fail(err, CEVO_BAD_INPUT, "%s", error->message);
}

static int refuse_option(const cevo_command *command, const char *argument, cevo_error *err)
{
    argument += strspn(argument, "-");
    g_autofree char *name = g_strndup(argument, strcspn(argument, "="));
    const cevo_setting *setting = cevo_lookup(&cevo_setting_table, name, err);
    if (setting && cevo_command_takes(command, setting))
        return cevo_fail(err, CEVO_BAD_INPUT, "write that option as --%s", name);
    return cevo_fail(err, CEVO_BAD_INPUT, "'cevo %s' does not take --%s; see 'cevo %s --help'",
                     command->name, name, command->name);
}

static int take_operands(const cevo_command *command, char **rest, cevo_settings *settings,
                         cevo_error *err)
{
    static const char **operands; /* as long-lived as the settings' other text */
    operands = g_renew(const char *, operands, g_strv_length(rest) + 1);
    int count = 0;
    for (bool options_ended = false; *rest; rest++) {
        if (!options_ended && g_str_equal(*rest, "--"))
            options_ended = true;
        else if (!options_ended && **rest == '-' && (*rest)[1])
            return refuse_option(command, *rest, err);
        else
            operands[count++] = g_intern_string(*rest);
    }
    operands[count] = NULL;
    settings->operands = operands;
    if (count >= command->least_operands && count <= command->most_operands) return CEVO_OK;
    return cevo_fail(err, CEVO_BAD_INPUT, "usage: cevo %s %s", command->name, command->usage);
}

static int assign_typed(typed_values typed, cevo_settings *settings, cevo_error *err)
{
    for (size_t i = 0; i < cevo_setting_table.count; i++) {
        const char *text = typed.flags[i] ? "true" : typed.texts[i];
        if (text)
            cevo_setting_assign(settings, cevo_catalogue_row(&cevo_setting_table, i), text, err);
    }
    return err->code;
}

/* One deck serves every command: each takes from it the settings that it has options for. */
static int apply_deck(const cevo_command *command, cevo_settings *settings, cevo_error *err)
{
    g_autofree char *deck = NULL, *folder = g_path_get_dirname(settings->deck);
    g_autoptr(GError) error = NULL;
    size_t length;
    if (!g_file_get_contents(settings->deck, &deck, &length, &error))
        return cevo_fail(err, CEVO_BAD_INPUT, "%s", error->message);
    if (length > LARGEST_DECK)
        return cevo_fail(err, CEVO_BAD_INPUT, "%s is too large to be a deck", settings->deck);
    cevo_settings all = *settings;
    if (cevo_settings_apply_deck(&all, deck, length, settings->deck, folder, err)) return err->code;
    for (size_t i = 0; i < cevo_setting_table.count; i++) {
        const cevo_setting *setting = cevo_catalogue_row(&cevo_setting_table, i);
        g_autofree char *text = cevo_setting_format(&all, setting);
        if (text && cevo_command_takes(command, setting))
            cevo_setting_assign(settings, setting, text, err);
    }
    return err->code;
}

int cevo_options_apply(const cevo_command *command, char **argv, cevo_settings *settings,
                       cevo_error *err)
{
    g_auto(GStrv) rest = g_strdupv(argv);
    typed_values typed = {CEVO_NEW(char *, cevo_setting_table.count),
                          CEVO_NEW(gboolean, cevo_setting_table.count)};
    bool parsed = !parse(command, &rest, typed, err) &&
                  !take_operands(command, rest + 1, settings, err) &&
                  !assign_typed(typed, settings, err);
    if (parsed && settings->deck && !apply_deck(command, settings, err))
        assign_typed(typed, settings, err);
    for (size_t i = 0; i < cevo_setting_table.count; i++) g_free(typed.texts[i]);
    g_free(typed.texts);
    g_free(typed.flags);
    return err->code;
}
