/* The tables that describe the network and its communities. */
#pragma once

#include "base/events.h"
#include "base/schema.h"

typedef struct {
    int32_t snapshot;
    double start, end;
    int64_t nodes, edges, communities;
    double covered, overlap, sampling_error;
} cevo_snapshot_row;

typedef struct {
    int32_t snapshot;
    int64_t source, target, count;
} cevo_edge_row;

typedef struct {
    int32_t snapshot, community;
    int64_t node;
    double importance;
} cevo_member_row;

typedef struct {
    int32_t snapshot, community, successor, shared;
    double forward, backward;
    char event[12];
    int32_t successor_snapshot;
} cevo_link_row;

typedef struct {
    int32_t snapshot, community;
    int64_t track;
    int32_t size;
    int8_t happened[CEVO_EVENTS + 1]; /* by cevo_event, forming included */
    int32_t parent, parent_snapshot;
} cevo_event_row;

/* The leading columns of the features and of the embeddings; families add the rest. */
typedef struct {
    int32_t snapshot, community;
} cevo_feature_row;

typedef struct {
    int32_t snapshot;
    int64_t node;
} cevo_embedding_row;

extern const cevo_schema cevo_node_schema, cevo_snapshot_schema, cevo_edge_schema,
    cevo_member_schema, cevo_link_schema, cevo_event_schema, cevo_feature_schema,
    cevo_embedding_schema, cevo_timing_schema;
