#include "kernels/random.h"
#include "kernels/sort.h"
#include "mpi/mail.h"
#include "read/dictionary.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FIRST_SIZE = 1 << 12, SMALL_SIZE = 1 << 18 };

void cevo_prefer_huge_pages(void *array, size_t size)
{
    size_t before = (uintptr_t)array % sysconf(_SC_PAGESIZE);
    madvise((char *)array - before, before + size, MADV_HUGEPAGE);
}

cevo_dictionary cevo_dictionary_new(void)
{
    return (cevo_dictionary){CEVO_NEW(cevo_entry, FIRST_SIZE), FIRST_SIZE - 1, 0, g_string_new("")};
}

static inline cevo_entry *find(const cevo_dictionary *dictionary, cevo_node node)
{
    size_t at = node & dictionary->mask;
    while (dictionary->entries[at].length && dictionary->entries[at].node != node)
        at = (at + 1) & dictionary->mask;
    return &dictionary->entries[at];
}

static void grow(cevo_dictionary *dictionary, size_t new_size)
{
    g_autofree cevo_entry *old = dictionary->entries;
    size_t size = dictionary->mask + 1;
    dictionary->entries = CEVO_NEW(cevo_entry, new_size);
    cevo_prefer_huge_pages(dictionary->entries, new_size * sizeof(cevo_entry));
    dictionary->mask = new_size - 1;
    for (size_t i = 0; i < size; i++)
        if (old[i].length) *find(dictionary, old[i].node) = old[i];
}

static void note_clash(cevo_dictionary *dictionary, const char *known, cevo_field name)
{
    g_autofree char *a = cevo_field_show(cevo_field_of(known)), *b = cevo_field_show(name);
    bool ordered = strcmp(a, b) < 0;
    cevo_fail(&dictionary->clash, CEVO_BAD_INPUT,
              "the names '%s' and '%s' happen to have the same hash; run with another --seed",
              ordered ? a : b, ordered ? b : a);
}

void cevo_dictionary_add(cevo_dictionary *dictionary, cevo_node node, cevo_field name)
{
    cevo_entry *entry = find(dictionary, node);
    if (entry->length) {
        /* The hash is one-to-one on names of one length up to a word, which saves a cache miss. */
        const char *known = dictionary->text->str + entry->offset;
        if (entry->length != name.length ||
            (name.length > sizeof node && memcmp(known, name.text, name.length) != 0))
            note_clash(dictionary, known, name);
        return;
    }
    *entry = (cevo_entry){node, dictionary->text->len, name.length};
    g_string_set_size(dictionary->text, entry->offset + name.length + 1);
    *(char *)mempcpy(dictionary->text->str + entry->offset, name.text, name.length) = 0;
    size_t size = dictionary->mask + 1;
    if (++dictionary->count > size / 8 * 5) grow(dictionary, size * (size < SMALL_SIZE ? 8 : 2));
}

/* Leaves in each rank's dictionary the names that it is to hold. */
static void exchange(cevo_team world, cevo_dictionary *dictionary)
{
    cevo_mail mail = cevo_mail_open(world, 1);
    for (size_t i = 0; i <= dictionary->mask; i++) {
        cevo_entry entry = dictionary->entries[i];
        if (!entry.length) continue;
        int owner = (int)cevo_scale(entry.node, world.size);
        cevo_mail_add(&mail, owner, &entry.node, sizeof entry.node);
        cevo_mail_add(&mail, owner, dictionary->text->str + entry.offset, entry.length + 1);
    }
    /* The table keeps its size: names arrive in a table's order, and would crowd a smaller one. */
    memset(dictionary->entries, 0, (dictionary->mask + 1) * sizeof(cevo_entry));
    g_string_truncate(dictionary->text, dictionary->count = 0);
    int64_t largest = (int64_t)dictionary->mask;
    cevo_team_reduce(world, &largest, 1, MPI_INT64_T, MPI_MAX);
    grow(dictionary, largest + 1);

    g_autoptr(GArray) received = cevo_mail_deliver(&mail, NULL);
    for (size_t at = 0; at < received->len;) {
        cevo_node node;
        memcpy(&node, received->data + at, sizeof node);
        cevo_field name = cevo_field_of(received->data + at + sizeof node);
        cevo_dictionary_add(dictionary, node, name);
        at += sizeof node + name.length + 1;
    }
}

int cevo_dictionary_divide(cevo_team world, cevo_dictionary *dictionary, cevo_names *names,
                           cevo_error *err)
{
    if (world.size > 1) exchange(world, dictionary);
    *err = dictionary->clash;
    if (cevo_agree(world, err)) return err->code;

    cevo_entry *entries = dictionary->entries;
    int64_t count = 0;
    for (size_t i = 0; i <= dictionary->mask; i++) {
        entries[count] = entries[i];
        count += entries[i].length > 0;
    }
    cevo_sort_by_key(entries, count, sizeof *entries);
    *names = (cevo_names){.total = cevo_team_sum(world, count),
                          .count = count,
                          .nodes = CEVO_NEW(cevo_node, count),
                          .text = CEVO_NEW(char, dictionary->text->len),
                          .text_size = dictionary->text->len};
    char *at = names->text;
    for (int64_t i = 0; i < count; i++) {
        names->nodes[i] = entries[i].node;
        at = mempcpy(at, dictionary->text->str + entries[i].offset, entries[i].length + 1);
    }
    MPI_Scan(&count, &names->first, 1, MPI_INT64_T, MPI_SUM, world.comm);
    names->first -= count;
    return CEVO_OK;
}

void cevo_dictionary_clear(cevo_dictionary *dictionary)
{
    g_clear_pointer(&dictionary->entries, g_free);
    if (dictionary->text) g_string_free(g_steal_pointer(&dictionary->text), TRUE);
}

/* Hashes are evenly spread, so a node is near where its value says. */
static int64_t number_of(cevo_team world, const cevo_names *names, cevo_node node)
{
    int64_t guess = (int64_t)cevo_scale(node * world.size, names->count), reach = 64;
    int64_t first, end;
    do {
        first = MAX(guess - reach, 0);
        end = MIN(guess + reach, names->count);
        reach *= 4;
    } while ((first > 0 && names->nodes[first] > node) ||
             (end < names->count && names->nodes[end] <= node));
    const cevo_node *found =
        bsearch(&node, names->nodes + first, end - first, sizeof node, cevo_compare_nodes);
    return found ? names->first + (found - names->nodes) : -1;
}

void cevo_names_number(cevo_team world, const cevo_names *names, const cevo_node *nodes,
                       size_t count, int64_t *numbers)
{
    g_autofree int64_t *counts = CEVO_NEW(int64_t, world.size);
    cevo_mail questions = cevo_mail_open(world, sizeof *nodes);
    for (size_t i = 0; i < count; i++)
        cevo_mail_add(&questions, (int)cevo_scale(nodes[i], world.size), &nodes[i], 1);
    g_autoptr(GArray) asked = cevo_mail_deliver(&questions, counts);

    cevo_mail replies = cevo_mail_open(world, sizeof *numbers);
    const cevo_node *next = CEVO_ITEMS(cevo_node, asked);
    for (int rank = 0; rank < world.size; rank++) {
        for (int64_t i = 0; i < counts[rank]; i++) {
            int64_t number = number_of(world, names, *next++);
            cevo_mail_add(&replies, rank, &number, 1);
        }
    }
    g_autoptr(GArray) answers = cevo_mail_deliver(&replies, counts);

    for (int rank = 1; rank < world.size; rank++) counts[rank] += counts[rank - 1];
    for (size_t i = count; i-- > 0;)
        numbers[i] = CEVO_ITEMS(int64_t, answers)[--counts[cevo_scale(nodes[i], world.size)]];
}

int64_t cevo_names_count_twins(cevo_team world, const cevo_names *names, uint64_t seed)
{
    g_autoptr(GArray) composed = CEVO_LIST(cevo_node);
    uint8_t highest = 0; /* marks that combine begin at U+0300, whose first byte is CC */
    for (size_t i = 0; i < names->text_size; i++) highest = MAX(highest, (uint8_t)names->text[i]);
    for (size_t at = 0; at < names->text_size && highest >= 0xcc;
         at += strlen(names->text + at) + 1) {
        const char *name = names->text + at;
        g_autofree char *usual =
            g_str_is_ascii(name) ? NULL : g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
        if (!usual || g_str_equal(usual, name)) continue;
        cevo_node node = cevo_key_of_text(seed, usual, strlen(usual));
        g_array_append_val(composed, node);
    }
    g_autofree int64_t *numbers = CEVO_NEW(int64_t, composed->len);
    cevo_names_number(world, names, CEVO_ITEMS(cevo_node, composed), composed->len, numbers);
    int64_t twins = 0;
    for (guint i = 0; i < composed->len; i++) twins += numbers[i] >= 0;
    return cevo_team_sum(world, twins);
}
