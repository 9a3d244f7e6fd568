#include "features/family.h"

/* In the order in which they are computed. Each is `cevo_NAME_family`, in families/NAME.c. */
#define FAMILIES(X)      \
    X(overall)           \
    X(roles)             \
    X(mesoscopic)        \
    X(core)              \
    X(structural)        \
    X(sequential)        \
    X(behaviour)         \
    X(activity)          \
    X(rehearsal)         \
    X(potential)         \
    X(global_roles)      \
    X(global_mesoscopic) \
    X(hierarchy)         \
    X(extremes)          \
    X(extent)            \
    X(deepwalk)          \
    X(node2vec)          \
    X(line)

#define DECLARE(name) extern const cevo_family cevo_##name##_family;
#define ENTRY(name) {#name, &cevo_##name##_family},

FAMILIES(DECLARE)
static const cevo_family_entry families[] = {FAMILIES(ENTRY)};

const cevo_catalogue cevo_family_table = CEVO_CATALOGUE("feature family", families);
