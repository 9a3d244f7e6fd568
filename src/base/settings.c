#include "base/settings.h"

#include "base/number.h"

#include <math.h>

static void *field(const cevo_settings *settings, const cevo_setting *setting)
{
    return (char *)settings + setting->offset;
}

static int assign_flag(bool *flag, const cevo_setting *setting, const char *text, cevo_error *err)
{
    static const char *const yes[] = {"true", "yes", "on", "1", NULL};
    static const char *const no[] = {"false", "no", "off", "0", NULL};
    g_autofree char *word = g_ascii_strdown(text, -1);
    *flag = g_strv_contains(yes, word);
    if (*flag || g_strv_contains(no, word)) return CEVO_OK;
    return cevo_fail(err, CEVO_BAD_INPUT, "%s is '%s'; use true or false", setting->name, text);
}

static int assign_number(void *number, const cevo_setting *setting, const char *text,
                         cevo_error *err)
{
    char *end;
    double value = g_ascii_strtod(text, &end);
    bool whole = setting->type == CEVO_INTEGER;
    if (end == text || *end || !(value >= setting->least && value <= setting->most) ||
        (whole && value != floor(value)))
        return cevo_fail(err, CEVO_BAD_INPUT, "%s is '%s'; use a %snumber from %.10g to %.10g",
                         setting->name, text, whole ? "whole " : "", setting->least, setting->most);
    if (whole)
        *(int *)number = (int)value;
    else
        *(double *)number = value;
    return CEVO_OK;
}

int cevo_setting_assign(cevo_settings *settings, const cevo_setting *setting, const char *text,
                        cevo_error *err)
{
    void *value = field(settings, setting);
    if (!*text) return cevo_fail(err, CEVO_BAD_INPUT, "%s has no value", setting->name);
    if (setting->type == CEVO_FLAG) return assign_flag(value, setting, text, err);
    if (setting->type == CEVO_INTEGER || setting->type == CEVO_REAL)
        return assign_number(value, setting, text, err);
    *(const char **)value = g_intern_string(text);
    return CEVO_OK;
}

char *cevo_setting_format(const cevo_settings *settings, const cevo_setting *setting)
{
    const void *value = field(settings, setting);
    if (setting->type == CEVO_FLAG) return g_strdup(*(const bool *)value ? "true" : "false");
    if (setting->type == CEVO_INTEGER) return g_strdup_printf("%d", *(const int *)value);
    if (setting->type != CEVO_REAL) return g_strdup(*(const char *const *)value);
    GString *text = g_string_new("");
    cevo_append_double(text, *(const double *)value);
    return g_string_free(text, FALSE);
}

cevo_settings cevo_settings_default(void)
{
    static const char *const no_operands[] = {NULL};
    cevo_settings settings = {.operands = no_operands};
    for (size_t i = 0; i < cevo_setting_table.count; i++) {
        const cevo_setting *setting = cevo_catalogue_row(&cevo_setting_table, i);
        cevo_error err = {0};
        if (setting->fallback && cevo_setting_assign(&settings, setting, setting->fallback, &err))
            cevo_fatal("a default is out of range: %s", err.text);
    }
    return settings;
}

/* GKeyFile does not report line numbers, so it is given one line at a time. */
static int apply_line(cevo_settings *settings, const char *line, const char *folder,
                      cevo_error *err)
{
    g_autofree char *text = g_strconcat("[deck]\n", line, NULL);
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_data(file, text, -1, G_KEY_FILE_NONE, NULL))
        return cevo_fail(err, CEVO_BAD_INPUT, "expected 'key = value' or '[section]'");
    g_auto(GStrv) keys = g_key_file_get_keys(file, "deck", NULL, NULL);
    if (!keys[0]) return CEVO_OK;
    const cevo_setting *setting = cevo_lookup(&cevo_setting_table, keys[0], err);
    if (!setting) return err->code;
    g_autofree char *value = g_key_file_get_value(file, "deck", keys[0], NULL);
    bool relative = setting->type == CEVO_PATH && *value && !g_path_is_absolute(value);
    g_autofree char *path = relative ? g_build_filename(folder, value, NULL) : NULL;
    return cevo_setting_assign(settings, setting, relative ? path : value, err);
}

int cevo_settings_apply_deck(cevo_settings *settings, const char *deck, size_t length,
                             const char *name, const char *folder, cevo_error *err)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (!g_utf8_validate_len(deck, length, NULL))
        return cevo_fail(err, CEVO_BAD_INPUT, "%s: a deck must be UTF-8 text", name);
    if (g_str_has_prefix(deck, byte_order_mark)) deck += strlen(byte_order_mark);
    g_auto(GStrv) lines = g_strsplit(deck, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        cevo_error cause = {0};
        if (*g_strstrip(lines[i]) != ';' && apply_line(settings, lines[i], folder, &cause))
            return cevo_fail(err, cause.code, "%s:%d: %s", name, i + 1, cause.text);
    }
    return CEVO_OK;
}

char *cevo_settings_to_deck(const cevo_settings *settings)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    for (size_t i = 0; i < cevo_setting_table.count; i++) {
        const cevo_setting *setting = cevo_catalogue_row(&cevo_setting_table, i);
        bool decides = setting->section >= CEVO_RANDOMNESS && setting->section <= CEVO_TRAINING;
        g_autofree char *value = cevo_setting_format(settings, setting);
        if (decides && value && setting->type != CEVO_PATH)
            g_key_file_set_value(file, cevo_section_names[setting->section], setting->name, value);
    }
    return g_key_file_to_data(file, NULL, NULL);
}
