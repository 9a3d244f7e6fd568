#include "store/tables.h"

#include "mpi/stages.h"

typedef struct {
    char *name;
} node_row;

static const cevo_column nodes[] = {CEVO_COLUMN(node_row, name, "As in the input.")};
const cevo_schema cevo_node_schema =
    CEVO_SCHEMA("nodes", node_row, nodes, "Every node. Other tables give a node as its row here.");

static const cevo_column snapshots[] = {
    CEVO_SNAPSHOT_COLUMN(cevo_snapshot_row),
    CEVO_COLUMN(cevo_snapshot_row, start,
                "The window's start: Unix seconds for dates, and else in the input's unit."),
    CEVO_COLUMN(cevo_snapshot_row, end, "The first time after the window."),
    CEVO_COLUMN(cevo_snapshot_row, nodes, "The nodes with an edge."),
    CEVO_COLUMN(cevo_snapshot_row, edges, "The distinct pairs in contact."),
    CEVO_COLUMN(cevo_snapshot_row, communities, "How many were found."),
    CEVO_COLUMN(cevo_snapshot_row, covered, "The share of the nodes in a community."),
    CEVO_COLUMN(cevo_snapshot_row, overlap, "The share of the nodes in more than one."),
    CEVO_COLUMN(cevo_snapshot_row, sampling_error,
                "0 where centralities are exact; else a 95% bound on the error in any node's "
                "betweenness, as a share of all pairs."),
};
const cevo_schema cevo_snapshot_schema =
    CEVO_SCHEMA("snapshots", cevo_snapshot_row, snapshots, "The windows and their graphs.");

static const cevo_column edges[] = {
    CEVO_SNAPSHOT_COLUMN(cevo_edge_row),
    CEVO_COLUMN(cevo_edge_row, source, "One end.", .is_node = true),
    CEVO_COLUMN(cevo_edge_row, target, "The other end.", .is_node = true),
    CEVO_COLUMN(cevo_edge_row, count, "The contacts in the window, in either direction."),
};
const cevo_schema cevo_edge_schema =
    CEVO_SCHEMA("edges", cevo_edge_row, edges, "Each snapshot's undirected edges, once each.");

static const cevo_column members[] = {
    CEVO_SNAPSHOT_COLUMN(cevo_member_row),
    CEVO_COMMUNITY_COLUMN(cevo_member_row),
    CEVO_COLUMN(cevo_member_row, node, "The member.", .is_node = true),
    CEVO_COLUMN(cevo_member_row, importance, "Its share of the community's importance."),
};
const cevo_schema cevo_member_schema =
    CEVO_SCHEMA("members", cevo_member_row, members, "Who is in each community.");

static const cevo_column links[] = {
    CEVO_SNAPSHOT_COLUMN(cevo_link_row),
    CEVO_COMMUNITY_COLUMN(cevo_link_row),
    CEVO_COLUMN(cevo_link_row, successor, "The later community."),
    CEVO_COLUMN(cevo_link_row, shared, "The members of both."),
    CEVO_COLUMN(cevo_link_row, forward, "The community's inclusion in the successor."),
    CEVO_COLUMN(cevo_link_row, backward, "The successor's inclusion in the community."),
    CEVO_COLUMN(cevo_link_row, event, "What the link stands for."),
    CEVO_COLUMN(cevo_link_row, successor_snapshot, "The next snapshot, unless the track slept."),
};
const cevo_schema cevo_link_schema =
    CEVO_SCHEMA("links", cevo_link_row, links, "The edges of the evolution graph.");

#define HAPPENS(name, event) \
    CEVO_COLUMN_AS(name, cevo_event_row, happened[event], "1 if it happens next; -1 if unknown.")

static const cevo_column events[] = {
    CEVO_SNAPSHOT_COLUMN(cevo_event_row),
    CEVO_COMMUNITY_COLUMN(cevo_event_row),
    CEVO_COLUMN(cevo_event_row, track, "Shared along the strongest line of descent."),
    CEVO_COLUMN(cevo_event_row, size, "Its members."),
    HAPPENS("continue", CEVO_CONTINUE),
    HAPPENS("dissolve", CEVO_DISSOLVE),
    HAPPENS("grow", CEVO_GROW),
    HAPPENS("merge", CEVO_MERGE),
    HAPPENS("shrink", CEVO_SHRINK),
    HAPPENS("split", CEVO_SPLIT),
    CEVO_COLUMN_AS("form", cevo_event_row, happened[CEVO_FORM],
                   "1 if no earlier community links to it; -1 in the first snapshot."),
    CEVO_COLUMN(cevo_event_row, parent, "The earlier community most like it; -1 for none."),
    CEVO_COLUMN(cevo_event_row, parent_snapshot, "The snapshot before, unless the track slept."),
};
const cevo_schema cevo_event_schema =
    CEVO_SCHEMA("events", cevo_event_row, events, "Every community, and what became of it.");

static const cevo_column features[] = {
    CEVO_SNAPSHOT_COLUMN(cevo_feature_row),
    CEVO_COMMUNITY_COLUMN(cevo_feature_row),
};
const cevo_schema cevo_feature_schema = CEVO_SCHEMA(
    "features", cevo_feature_row, features, "A matrix for each family, in the rows of /events.");

static const cevo_column embeddings[] = {
    CEVO_SNAPSHOT_COLUMN(cevo_embedding_row),
    CEVO_COLUMN(cevo_embedding_row, node, "The node.", .is_node = true),
};
const cevo_schema cevo_embedding_schema = CEVO_SCHEMA("embeddings", cevo_embedding_row, embeddings,
                                                      "Each node's vector, aligned through time.");

static const cevo_column timings[] = {
    CEVO_COLUMN(cevo_stage_time, stage, "The stage; 'wait' is time spent waiting for other ranks."),
    CEVO_COLUMN_AS("min", cevo_stage_time, least, "Seconds on the quickest rank."),
    CEVO_COLUMN(cevo_stage_time, mean, "Mean seconds over the ranks."),
    CEVO_COLUMN_AS("max", cevo_stage_time, most, "Seconds on the slowest rank."),
};
const cevo_schema cevo_timing_schema =
    CEVO_SCHEMA("timings", cevo_stage_time, timings, "Where the time went.");
