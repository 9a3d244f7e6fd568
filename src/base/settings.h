/* A setting is a long option, and the key of the same name in a deck. settings_table.c defines
 * each one; adding one takes a field here and a row there. Everything here is local. */
#pragma once

#include "base/lookup.h"

#include <stdbool.h>
#include <stdint.h>

/* Text is NULL where it was not given and has no default. It lives as long as the process. */
typedef struct {
    const char *deck, *input, *output;
    bool force, quiet, resume;
    int memory;
    int seed;

    const char *columns, *time_format, *weight, *communities;
    const char *window, *step, *start, *end;

    const char *detector;
    double resolution;
    int min_size;

    const char *tracker, *importance;
    double alpha, beta, jaccard, continue_tolerance, dissolve_below;
    int gap;

    const char *method;
    int exact_limit, sampled_sources;
    int roles, mesoscopic, nmf_iterations;
    double core_threshold;
    int dimensions, walks, walk_length, walk_window;
    double first_rate, last_rate, walk_p, walk_q;
    int propagation_order;
    double mu, theta;
    bool keep_embeddings;
    int lookback, rehearsals;

    const char *classifier, *families, *protocol;
    int pca, folds, repeats;
    int horizon, chain;
    bool full_chains;
    int smote_neighbours;
    double l2;
    int rounds, trees, depth, leaf, bins, blocks, train_memory;
    double test_share;

    bool raw;
    int snapshot;

    const char *truth;
    int edges, steps, community_size;
    double mixing, event_rate;

    bool timeless; /* no option: the input is a folder, with no time within a snapshot */
    const char *const *operands; /* the command's arguments that are not options; ends in NULL */
} cevo_settings;

/* A section is a heading in --help. A command takes the settings of some sections. */
typedef enum {
    CEVO_GENERAL,
    CEVO_OUTPUT,
    CEVO_JOB,
    CEVO_RANDOMNESS,
    CEVO_INPUT,
    CEVO_WINDOWS,
    CEVO_COMMUNITIES,
    CEVO_TRACKING,
    CEVO_FEATURES,
    CEVO_TRAINING,
    CEVO_EXPORT,
    CEVO_GENERATOR,
    CEVO_SECTIONS
} cevo_section;

extern const char *const cevo_section_names[CEVO_SECTIONS];

typedef enum { CEVO_FLAG, CEVO_INTEGER, CEVO_REAL, CEVO_TEXT, CEVO_PATH } cevo_setting_type;

typedef struct {
    const char *name;
    cevo_section section;
    cevo_setting_type type;
    size_t offset;
    double least, most;      /* for numbers */
    const char *placeholder; /* for text */
    const char *fallback;    /* the default, as a user would type it */
    const char *help;
} cevo_setting;

extern const cevo_catalogue cevo_setting_table;

cevo_settings cevo_settings_default(void);

/* Checks `text` against the setting's type and range, and stores it. */
int cevo_setting_assign(cevo_settings *settings, const cevo_setting *setting, const char *text,
                        cevo_error *err);

/* The value as a user would type it, or NULL if there is none. The caller frees it. */
char *cevo_setting_format(const cevo_settings *settings, const cevo_setting *setting);

/* Applies an INI deck. Its [sections] are only for the reader. Paths in it are relative to
 * `folder`; `name` is for messages. */
int cevo_settings_apply_deck(cevo_settings *settings, const char *deck, size_t length,
                             const char *name, const char *folder, cevo_error *err);

/* The settings that decide a run's results, as a deck. The caller frees it. */
char *cevo_settings_to_deck(const cevo_settings *settings);
