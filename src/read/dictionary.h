/* The names that one rank has met while reading. */
#pragma once

#include "read/fields.h"
#include "read/names.h"

enum { CEVO_LONGEST_NAME = 4096 };

typedef struct {
    cevo_node node;
    uint64_t offset : 48, length : 16; /* in `text`; an empty entry has no length */
} cevo_entry;

typedef struct {
    cevo_entry *entries; /* open addressing */
    size_t mask, count;
    GString *text;
    cevo_error clash; /* two names with one node */
} cevo_dictionary;

/* Local. Asks for huge pages, which spare a large array most of its page faults. */
void cevo_prefer_huge_pages(void *array, size_t size);

/* Local. */
cevo_dictionary cevo_dictionary_new(void);

static inline void cevo_dictionary_prefetch(const cevo_dictionary *dictionary, cevo_node node)
{
    __builtin_prefetch(&dictionary->entries[node & dictionary->mask]);
}

/* Local. `node` is the key of `name`, which is neither empty nor past the limit. */
void cevo_dictionary_add(cevo_dictionary *dictionary, cevo_node node, cevo_field name);

/* Collective. Hands each name to the rank that holds it, and fails if two have one node. */
int cevo_dictionary_divide(cevo_team world, cevo_dictionary *dictionary, cevo_names *names,
                           cevo_error *err);

/* Collective. How many names are another name but for the encoding of an accent. */
int64_t cevo_names_count_twins(cevo_team world, const cevo_names *names, uint64_t seed);

void cevo_dictionary_clear(cevo_dictionary *dictionary);
