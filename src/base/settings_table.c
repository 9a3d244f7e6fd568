/* Every setting's name, type, range, default and help. */
#include "base/settings.h"

#define AT(field) offsetof(cevo_settings, field)
#define FLAG(field) CEVO_FLAG, AT(field), 0, 0, NULL, "false"
#define INTEGER(field, least, most, fallback) CEVO_INTEGER, AT(field), least, most, "N", #fallback
#define REAL(field, least, most, fallback) CEVO_REAL, AT(field), least, most, "X", #fallback
#define TEXT(field, placeholder, fallback) CEVO_TEXT, AT(field), 0, 0, placeholder, fallback
#define PATH(field) CEVO_PATH, AT(field), 0, 0, "FILE", NULL

const char *const cevo_section_names[CEVO_SECTIONS] = {
    "General",     "Output",   "Job",      "Randomness", "Input",  "Windows",
    "Communities", "Tracking", "Features", "Training",   "Export", "Generator"};

static const cevo_setting settings[] = {
    {"deck", CEVO_GENERAL, PATH(deck), "Read settings from an INI file; options win over it."},
    {"quiet", CEVO_GENERAL, FLAG(quiet), "Print results and errors, but no progress."},

    {"output", CEVO_OUTPUT, PATH(output), "The file to write."},
    {"force", CEVO_OUTPUT, FLAG(force), "Replace the output if it exists."},

    {"resume", CEVO_JOB, FLAG(resume),
     "Reuse the snapshots that a stopped or finished run with this output computed, and replace "
     "it."},
    {"memory", CEVO_JOB, INTEGER(memory, 0, 1e8, 0),
     "The MiB that a rank may use; a job that needs more is refused. 0 asks SLURM and the system."},

    {"seed", CEVO_RANDOMNESS, INTEGER(seed, 0, INT32_MAX, 1), "Keys every random choice."},

    {"input", CEVO_INPUT, PATH(input), "The edge list, where no argument names one."},
    {"columns", CEVO_INPUT, TEXT(columns, "S,T,TIME", NULL),
     "The source, target and time columns, by name or by number from 1."},
    {"time-format", CEVO_INPUT, TEXT(time_format, "NAME", NULL),
     "How times are spelt, where the file leaves a doubt: dmy, mdy, ymd, decimal-point, "
     "decimal-comma, Unix time in s, ms, us or ns, or steps."},
    {"weight", CEVO_INPUT, TEXT(weight, "COLUMN", NULL),
     "Weigh edges, for detection and GED's importance: by the sum of a column, or by the count of "
     "their rows with 'count'."},
    {"communities", CEVO_INPUT, PATH(communities),
     "Your own, in place of a detector: a CSV of snapshot,community,node, or a folder with a file "
     "a "
     "snapshot and a community a line."},

    {"window", CEVO_WINDOWS, TEXT(window, "SPAN", NULL),
     "The length of a snapshot: 20s, 15min, 6h, 90d, 2w, 3mo, 1y, or a number in the file's own "
     "unit. Left out, it is chosen from the data."},
    {"step", CEVO_WINDOWS, TEXT(step, "SPAN", NULL),
     "The time from one snapshot to the next. Left out, it is the window."},
    {"start", CEVO_WINDOWS, TEXT(start, "TIME", NULL),
     "Where the data and the first window begin: a date, or a number in the file's own unit."},
    {"end", CEVO_WINDOWS, TEXT(end, "TIME", NULL), "Where the data end."},

    {"detector", CEVO_COMMUNITIES, TEXT(detector, "NAME", "lfm"), "How communities are found."},
    {"resolution", CEVO_COMMUNITIES, REAL(resolution, 0.01, 100, 1),
     "LFM's exponent, or modularity's resolution. Higher gives smaller communities."},
    {"min-size", CEVO_COMMUNITIES, INTEGER(min_size, 3, 1e6, 3),
     "The fewest members of a community."},

    {"tracker", CEVO_TRACKING, TEXT(tracker, "NAME", "ged"),
     "How communities are linked from one snapshot to the next."},
    {"importance", CEVO_TRACKING, TEXT(importance, "NAME", "position"),
     "How GED weighs a community's members."},
    {"alpha", CEVO_TRACKING, REAL(alpha, 0.01, 1, 0.5),
     "The inclusion of a community in a later one that links them."},
    {"beta", CEVO_TRACKING, REAL(beta, 0.01, 1, 0.5),
     "The inclusion of a community in an earlier one that links them."},
    {"jaccard", CEVO_TRACKING, REAL(jaccard, 0.01, 1, 0.3),
     "The Jaccard index that links two communities, with --tracker jaccard."},
    {"continue-tolerance", CEVO_TRACKING, REAL(continue_tolerance, 0, 1, 0),
     "The change in size, as a share of the earlier size, that still counts as continuing."},
    {"dissolve-below", CEVO_TRACKING, REAL(dissolve_below, 0, 1, 1),
     "An unlinked community with an inclusion of this much or more has no label. GED's original "
     "rule is 0.1."},
    {"gap", CEVO_TRACKING, INTEGER(gap, 0, 100, 0),
     "The snapshots for which a track may sleep and then resume."},

    {"exact-limit", CEVO_FEATURES, INTEGER(exact_limit, 16, INT32_MAX, 100000),
     "The most nodes in a folded core for which betweenness and closeness are exact."},
    {"sampled-sources", CEVO_FEATURES, INTEGER(sampled_sources, 16, INT32_MAX, 4096),
     "The sources searched in a core past that limit."},
    {"roles", CEVO_FEATURES, INTEGER(roles, 1, 16, 5), "MCEP's K, the roles in a community."},
    {"mesoscopic", CEVO_FEATURES, INTEGER(mesoscopic, 1, 128, 15),
     "MCEP's L, the mesoscopic features."},
    {"nmf-iterations", CEVO_FEATURES, INTEGER(nmf_iterations, 1, 1e5, 200),
     "The multiplicative updates of each NMF."},
    {"core-threshold", CEVO_FEATURES, REAL(core_threshold, 0, 1, 0.8),
     "The local eigenvector centrality that makes a core node."},
    {"dimensions", CEVO_FEATURES, INTEGER(dimensions, 2, 512, 64), "The width of an embedding."},
    {"walks", CEVO_FEATURES, INTEGER(walks, 1, 1000, 10), "The walks from each node."},
    {"walk-length", CEVO_FEATURES, INTEGER(walk_length, 2, 1000, 40), "The nodes in a walk."},
    {"walk-window", CEVO_FEATURES, INTEGER(walk_window, 1, 32, 5),
     "How far along a walk a node's context reaches."},
    {"walk-p", CEVO_FEATURES, REAL(walk_p, 0.1, 10, 1),
     "node2vec's p. Higher makes a walk less apt to step back."},
    {"walk-q", CEVO_FEATURES, REAL(walk_q, 0.1, 10, 0.5),
     "node2vec's q. Lower makes a walk more apt to move outwards."},
    {"first-rate", CEVO_FEATURES, REAL(first_rate, 1e-6, 0.1, 0.025),
     "The skip-gram's learning rate at the start."},
    {"last-rate", CEVO_FEATURES, REAL(last_rate, 0, 0.1, 0.0001),
     "The skip-gram's learning rate at the end."},
    {"propagation-order", CEVO_FEATURES, INTEGER(propagation_order, 2, 50, 10),
     "The Chebyshev terms in spectral propagation."},
    {"mu", CEVO_FEATURES, REAL(mu, 0, 2, 0.2), "The centre of the spectral filter."},
    {"theta", CEVO_FEATURES, REAL(theta, 0.001, 5, 0.5), "The sharpness of the spectral filter."},
    {"lookback", CEVO_FEATURES, INTEGER(lookback, 3, 1000, 24),
     "The most windows of history behind the fused method's features. Past the third, it stops at "
     "about 250,000 rows."},
    {"rehearsals", CEVO_FEATURES, INTEGER(rehearsals, 0, 10000, 0),
     "The next snapshots rehearsed for each one; 0 is from 256 for a small snapshot to 4 for a "
     "large."},
    {"keep-embeddings", CEVO_FEATURES, FLAG(keep_embeddings), "Also store each node's vector."},

    {"method", CEVO_TRAINING, TEXT(method, "LIST", "fused"),
     "The methods to train, or none. Only the features that they need are computed."},
    {"classifier", CEVO_TRAINING, TEXT(classifier, "NAME", "own"),
     "The classifier of each method."},
    {"families", CEVO_TRAINING, TEXT(families, "LIST", "own"),
     "Features in place of each method's own: families, or single ones as in core.ratio. A suffix "
     "of :change or :rate compares them with the parent's."},
    {"pca", CEVO_TRAINING, INTEGER(pca, 0, 1e4, 0),
     "Train on this many principal components; 0 is on the features themselves."},
    {"protocol", CEVO_TRAINING, TEXT(protocol, "LIST", "forward"),
     "How the methods are scored, or none."},
    {"test-share", CEVO_TRAINING, REAL(test_share, 0.01, 0.99, 0.4),
     "The share of the labelled snapshots, the latest, that the forward protocol tests on."},
    {"blocks", CEVO_TRAINING, INTEGER(blocks, 1, 1000, 4),
     "The blocks into which those snapshots are cut, each with its own model."},
    {"folds", CEVO_TRAINING, INTEGER(folds, 2, 1000, 10),
     "The folds of the shuffled and paper protocols."},
    {"repeats", CEVO_TRAINING, INTEGER(repeats, 1, 1000, 20),
     "How often those protocols are run, each time with other folds."},
    {"horizon", CEVO_TRAINING, INTEGER(horizon, 1, 1000, 1),
     "Forecast the event this many steps ahead along the track and, past 1, whether it is alive."},
    {"train-memory", CEVO_TRAINING, INTEGER(train_memory, 1, 1e6, 256),
     "The MiB of features that one model trains on. Past that, rows are sampled."},
    {"chain", CEVO_TRAINING, INTEGER(chain, 1, 16, 3), "The snapshots in one of MCEP's rows."},
    {"full-chains", CEVO_TRAINING, FLAG(full_chains),
     "Neither train nor score on a shorter chain; otherwise it is padded with zeros."},
    {"smote-neighbours", CEVO_TRAINING, INTEGER(smote_neighbours, 0, 64, 5),
     "SMOTE's k, for logistic regression; 0 leaves the classes unbalanced."},
    {"l2", CEVO_TRAINING, REAL(l2, 1e-6, 1e6, 1), "The L2 penalty of logistic regression."},
    {"rounds", CEVO_TRAINING, INTEGER(rounds, 1, 10000, 200),
     "The most rounds of boosting; it stops when they no longer help."},
    {"trees", CEVO_TRAINING, INTEGER(trees, 1, 10000, 100), "The trees in a forest."},
    {"depth", CEVO_TRAINING, INTEGER(depth, 1, 30, 16), "The greatest depth of a forest's tree."},
    {"leaf", CEVO_TRAINING, INTEGER(leaf, 0, 1e6, 0),
     "The fewest rows in a forest's leaf; 0 is half the square root of the training rows."},
    {"bins", CEVO_TRAINING, INTEGER(bins, 2, 256, 16),
     "The quantile bins of a feature, between which a tree may split."},

    {"snapshot", CEVO_EXPORT, INTEGER(snapshot, -1, INT32_MAX, -1),
     "Which one snapshot-graph shows, from 0; -1 is the last."},
    {"raw", CEVO_EXPORT, FLAG(raw),
     "Leave a name as it is even where a spreadsheet would run it as a formula."},

    {"edges", CEVO_GENERATOR, INTEGER(edges, 100, INT32_MAX, 100000),
     "About how many rows to write."},
    {"steps", CEVO_GENERATOR, INTEGER(steps, 1, 1e5, 20), "The steps, each 30 days long."},
    {"community-size", CEVO_GENERATOR, INTEGER(community_size, 6, 1e7, 12),
     "The typical size of a planted community."},
    {"mixing", CEVO_GENERATOR, REAL(mixing, 0, 0.9, 0.05),
     "The share of the edges that ignore the communities."},
    {"event-rate", CEVO_GENERATOR, REAL(event_rate, 0, 1, 0.5),
     "The chance that a community does anything but continue in a step."},
    {"truth", CEVO_GENERATOR, PATH(truth),
     "Where to write the planted communities and events. Left out, it is the output's name with "
     ".truth.csv added."},
};

const cevo_catalogue cevo_setting_table = CEVO_CATALOGUE("setting", settings);
