#include "read/rows.h"

#include "kernels/random.h"
#include "read/source.h"

enum { BATCH = 32 }; /* rows whose names are looked up together, to overlap their cache misses */

enum { FIRST_ROOM = 1 << 14, LARGE_ROOM = 1 << 21 }; /* room costs nothing until it is used */

cevo_parser cevo_parser_new(uint64_t seed)
{
    return (cevo_parser){.seed = seed,
                         .reading = -1,
                         .dictionary = cevo_dictionary_new(),
                         .doubts = CEVO_LIST(cevo_doubt),
                         .blocks = CEVO_LIST(cevo_block_size)};
}

static cevo_block_size *current_block(const cevo_parser *parser)
{
    return &CEVO_ITEMS(cevo_block_size, parser->blocks)[parser->blocks->len - 1];
}

/* Returns false, for the sake of callers that have met a fault. */
G_GNUC_PRINTF(3, 4)
static bool remark(const cevo_parser *parser, cevo_remark *about, const char *format, ...)
{
    if (about->met) return false;
    *about = (cevo_remark){true, current_block(parser)->offset, current_block(parser)->lines};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(about->text, sizeof about->text, format, arguments);
    va_end(arguments);
    return false;
}

static bool refuse_field(cevo_parser *parser, const char *role, cevo_field field, const char *cause)
{
    g_autofree char *shown = cevo_field_show(field);
    if (!field.length) return remark(parser, &parser->fault, "the %s is empty", role);
    return remark(parser, &parser->fault, "the %s '%s' %s", role, shown, cause);
}

const char *cevo_name_fault(cevo_field name)
{
    if (!name.length) return "is empty";
    if (name.length > CEVO_LONGEST_NAME) return "is longer than the limit of 4096 bytes";
    if (g_utf8_validate_len(name.text, name.length, NULL)) return NULL;
    return "is not UTF-8; save the file as UTF-8 text";
}

/* Returns the time for now, and notes what it says about the column's spelling. */
static double take_disputed(cevo_parser *parser, cevo_field field, const cevo_time *time)
{
    if (parser->reading >= 0) return time->value[parser->reading];
    cevo_doubt doubt = {parser->count};
    double least = NAN, most = NAN;
    for (int i = 0; i < CEVO_READINGS; i++) {
        doubt.value[i] = time->value[i];
        least = fmin(least, time->value[i]);
        most = fmax(most, time->value[i]);
        if (isnan(time->value[i]))
            remark(parser, &parser->against[i], "%.*s", (int)field.length, field.text);
    }
    if (least < most) {
        remark(parser, &parser->doubt, "%.*s", (int)field.length, field.text);
        g_array_append_val(parser->doubts, doubt);
    }
    return least;
}

static bool take_time(cevo_parser *parser, cevo_field field, double *value)
{
    cevo_time time;
    cevo_time_kind kind = cevo_time_parse(field, &time);
    if (!kind)
        return refuse_field(parser, "time", field,
                            "is neither a number nor a date such as 2024-01-31 14:30");
    if (kind != parser->layout.time_kind)
        return refuse_field(parser, "time", field,
                            kind == CEVO_DATE ? "is a date, unlike the other times"
                                              : "is a number, unlike the other times");
    *value = time.disputed ? take_disputed(parser, field, &time) : time.value[0];
    return !isnan(*value) || refuse_field(parser, "time", field, "does not fit --time-format");
}

static bool take_weight(cevo_parser *parser, cevo_field field, double *value)
{
    cevo_time number;
    if (cevo_time_parse(field, &number) != CEVO_NUMBER)
        return refuse_field(parser, "weight", field, "is not a number");
    *value = number.value[0];
    if (number.disputed && parser->reading >= 0 && parser->layout.time_kind != CEVO_DATE)
        *value = number.value[parser->reading];
    else if (number.disputed && isnan(*value))
        *value = number.value[CEVO_DECIMAL_COMMA];
    else if (number.disputed && !isnan(number.value[CEVO_DECIMAL_COMMA]))
        *value = NAN;
    if (isnan(*value))
        return refuse_field(parser, "weight", field,
                            "has a comma that may mark decimals or thousands; write it without");
    return *value >= 0 || refuse_field(parser, "weight", field,
                                       "is negative, which community detection cannot use; leave "
                                       "out --weight or such rows");
}

static bool has_width(cevo_parser *parser, const cevo_line *row)
{
    const cevo_layout *layout = &parser->layout;
    if (row->open_quote)
        return remark(parser, &parser->fault, "a quote is not closed; a field cannot span lines");
    if (row->count >= layout->width && row->filled <= layout->width) return true;
    /* A date in its place shows that no field before it is missing. */
    bool vouched = layout->time_kind == CEVO_DATE && row->count < layout->width &&
                   row->count > layout->column[CEVO_TIME];
    for (int role = 0; role < CEVO_ROLES; role++)
        vouched &= layout->column[role] <= layout->column[CEVO_TIME];
    return vouched ||
           remark(parser, &parser->fault, "the row has %d field%s, where the others have %d",
                  row->count, row->count == 1 ? "" : "s", layout->width);
}

/* Whether a line is a comment or the header again. A line such as "#rust,#go,2024" is a row. */
static bool is_aside(const cevo_layout *layout, const cevo_line *row)
{
    if (row->comment || (row->marked && !layout->may_have_hashtags)) return true;
    if (row->count != layout->width) return row->marked;
    const int *column = layout->column;
    bool header = *layout->titles[CEVO_SOURCE];
    for (int end = CEVO_SOURCE; end <= CEVO_TARGET && header; end++)
        header = cevo_field_is(row->fields[column[end]], layout->titles[end]);
    if (column[CEVO_TIME] < 0) return header;
    cevo_time time;
    return (header || row->marked) && !cevo_time_parse(row->fields[column[CEVO_TIME]], &time);
}

static void make_room(cevo_parser *parser)
{
    parser->room += parser->room < FIRST_ROOM ? FIRST_ROOM : parser->room / 2 + LARGE_ROOM;
    parser->contacts = g_renew(cevo_contact, parser->contacts, parser->room);
    if (parser->room > FIRST_ROOM)
        cevo_prefer_huge_pages(parser->contacts, parser->room * sizeof(cevo_contact));
    if (parser->layout.column[CEVO_WEIGHT] >= 0)
        parser->weights = g_renew(double, parser->weights, parser->room);
}

static bool is_ascii(const GString *block)
{
    uint8_t bits = 0;
    for (size_t i = 0; i < block->len; i++) bits |= block->str[i] | (block->str[i] - 1);
    return bits < 0x80;
}

/* cevo_key_of_text, without a loop for a short name. It reads up to a word past the name. */
static inline cevo_node node_of(uint64_t seed, cevo_field name)
{
    uint64_t word;
    if (name.length > sizeof word) return cevo_key_of_text(seed, name.text, name.length);
    memcpy(&word, name.text, sizeof word);
    return cevo_key(cevo_key(seed, GUINT64_FROM_BE(word) >> (64 - 8 * name.length)), name.length);
}

/* Leaves the row's two names in `ends`. */
static bool take_row(cevo_parser *parser, const cevo_line *row, bool ascii, cevo_field *ends)
{
    const int *column = parser->layout.column;
    if (!has_width(parser, row)) return false;
    if (parser->count == parser->room) make_room(parser);
    cevo_node nodes[2];
    for (int end = CEVO_SOURCE; end <= CEVO_TARGET; end++) {
        cevo_field name = ends[end] = row->fields[column[end]];
        bool sound = ascii && name.length && name.length <= CEVO_LONGEST_NAME;
        const char *fault = sound ? NULL : cevo_name_fault(name);
        if (fault) return refuse_field(parser, end ? "target" : "source", name, fault);
        nodes[end] = node_of(parser->seed, name);
        cevo_dictionary_prefetch(&parser->dictionary, nodes[end]);
    }
    cevo_contact *contact = &parser->contacts[parser->count];
    *contact = (cevo_contact){nodes[CEVO_SOURCE], nodes[CEVO_TARGET], parser->snapshot};
    if (column[CEVO_TIME] >= 0 &&
        !take_time(parser, row->fields[column[CEVO_TIME]], &contact->time))
        return false;
    if (column[CEVO_WEIGHT] >= 0 &&
        !take_weight(parser, row->fields[column[CEVO_WEIGHT]], &parser->weights[parser->count]))
        return false;
    parser->count++;
    return true;
}

static void add_names(cevo_parser *parser, cevo_field (*ends)[2], int count)
{
    for (int i = 0; i < count; i++) {
        const cevo_contact *contact = &parser->contacts[parser->count - count + i];
        cevo_dictionary_add(&parser->dictionary, contact->source, ends[i][CEVO_SOURCE]);
        cevo_dictionary_add(&parser->dictionary, contact->target, ends[i][CEVO_TARGET]);
    }
}

bool cevo_parser_take(cevo_parser *parser, GString *block, int64_t offset)
{
    g_array_append_vals(parser->blocks, &(cevo_block_size){offset}, 1);
    cevo_block_size *size = current_block(parser);
    cevo_field fields[CEVO_MOST_COLUMNS], ends[BATCH][2] = {0};
    cevo_line row = {fields, CEVO_MOST_COLUMNS};
    cevo_text_pad(block);
    bool ascii = is_ascii(block);
    int waiting = 0, above = offset == 0 ? parser->layout.first_line : 0;
    for (char *at = block->str, *next; at < block->str + block->len; at = next, size->lines++) {
        next = cevo_line_split(at, parser->layout.separator, &row);
        if (next - at > CEVO_LONGEST_LINE)
            return remark(parser, &parser->fault, "the line is longer than the limit of 4 MiB");
        if (size->lines < above || !row.filled) continue;
        if (is_aside(&parser->layout, &row)) {
            parser->comments++;
            continue;
        }
        if (!take_row(parser, &row, ascii, ends[waiting])) return false;
        if (++waiting < BATCH) continue;
        add_names(parser, ends, waiting);
        waiting = 0;
    }
    add_names(parser, ends, waiting);
    return true;
}

void cevo_parser_clear(cevo_parser *parser)
{
    g_clear_pointer(&parser->contacts, g_free);
    g_clear_pointer(&parser->weights, g_free);
    g_clear_pointer(&parser->doubts, g_array_unref);
    g_clear_pointer(&parser->blocks, g_array_unref);
    cevo_dictionary_clear(&parser->dictionary);
}
