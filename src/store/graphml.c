#include "store/graphml.h"

#include "kernels/arrays.h"
#include "store/tables.h"

#include <igraph.h>
#include <math.h>

/* Numbers a graph's vertices as they first appear. */
typedef struct {
    GHashTable *numbers; /* by key, plus 1 */
    GArray *keys;        /* int64_t, by vertex */
} vertex_index;

static vertex_index vertex_index_new(void)
{
    return (vertex_index){g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                          CEVO_LIST(int64_t)};
}

static void vertex_index_clear(vertex_index *index)
{
    g_hash_table_unref(index->numbers);
    g_array_unref(index->keys);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vertex_index, vertex_index_clear)

static igraph_integer_t vertex_of(vertex_index *index, int64_t key)
{
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(index->numbers, &key));
    if (!number) {
        number = g_array_append_val(index->keys, key)->len;
        g_hash_table_insert(index->numbers, g_memdup2(&key, sizeof key), GSIZE_TO_POINTER(number));
    }
    return (igraph_integer_t)number - 1;
}

/* Takes `ends` over. */
static igraph_t create_graph(igraph_vector_int_t *ends, const vertex_index *index, bool directed)
{
    igraph_t graph;
    igraph_set_attribute_table(&igraph_cattribute_table);
    igraph_create(&graph, ends, index->keys->len, directed);
    igraph_vector_int_destroy(ends);
    return graph;
}

static int write_graph(const cevo_reader *reader, igraph_t *graph, FILE *out)
{
    if (!reader->err->code) igraph_write_graph_graphml(graph, out, false);
    igraph_destroy(graph);
    return reader->err->code;
}

/* An unknown value becomes NaN, which igraph leaves out. */
static void describe_communities(const cevo_reader *reader, igraph_t *graph)
{
    cevo_range rows = {0, igraph_vcount(graph)};
    igraph_vector_t values;
    igraph_vector_init(&values, rows.end);
    for (size_t c = 0; c < cevo_event_schema.column_count; c++) {
        const char *name = cevo_event_schema.columns[c].name;
        g_autofree char *path = g_strconcat("events/", name, NULL);
        cevo_read_column(reader, path, (cevo_shape){0, 1, CEVO_FLOAT64, sizeof(double)}, rows,
                         VECTOR(values));
        for (int64_t v = 0; v < rows.end; v++)
            if (VECTOR(values)[v] < 0) VECTOR(values)[v] = NAN;
        SETVANV(graph, name, &values);
    }
    igraph_vector_destroy(&values);
}

static int64_t community_key(int32_t snapshot, int32_t community)
{
    return (int64_t)snapshot * INT32_MAX + community;
}

int cevo_graphml_evolution(const cevo_reader *reader, FILE *out)
{
    cevo_range events = cevo_all_rows(reader, "events"), links = cevo_all_rows(reader, "links");
    g_autofree cevo_event_row *event = cevo_read_table(reader, &cevo_event_schema, events);
    g_autofree cevo_link_row *link = cevo_read_table(reader, &cevo_link_schema, links);
    g_auto(vertex_index) index = vertex_index_new();
    for (int64_t v = 0; v < events.end; v++)
        vertex_of(&index, community_key(event[v].snapshot, event[v].community));
    if (index.keys->len != events.end) return cevo_reader_damaged(reader, "events");

    igraph_vector_int_t ends;
    igraph_vector_int_init(&ends, 2 * links.end);
    for (int64_t e = 0; e < links.end; e++) {
        VECTOR(ends)[2 * e] = vertex_of(&index, community_key(link[e].snapshot, link[e].community));
        VECTOR(ends)
        [2 * e + 1] =
            vertex_of(&index, community_key(link[e].successor_snapshot, link[e].successor));
    }
    igraph_t graph = create_graph(&ends, &index, IGRAPH_DIRECTED);
    if (index.keys->len != events.end) cevo_reader_damaged(reader, "links");
    describe_communities(reader, &graph);
    for (int64_t v = 0; v < events.end; v++) {
        g_autofree char *label = g_strdup_printf("%d:%d", event[v].snapshot, event[v].community);
        SETVAS(&graph, "label", v, label);
    }
    for (int64_t e = 0; e < links.end; e++) {
        g_autofree char *name = g_strndup(link[e].event, sizeof link[e].event);
        SETEAS(&graph, "event", e, name);
        SETEAN(&graph, "weight", e, link[e].shared);
        SETEAN(&graph, "forward", e, link[e].forward);
        SETEAN(&graph, "backward", e, link[e].backward);
    }
    return write_graph(reader, &graph, out);
}

/* XML has no spelling for most control characters, so each becomes U+FFFD. */
static void label_nodes(const cevo_reader *reader, const vertex_index *index, igraph_t *graph)
{
    g_autoptr(GPtrArray) names =
        cevo_read_names(reader, CEVO_ITEMS(int64_t, index->keys), index->keys->len);
    g_autoptr(GRegex) unspellable =
        g_regex_new("[^\\t\\n\\r -\\x{FFFD}\\x{10000}-\\x{10FFFF}]", 0, 0, NULL);
    for (guint v = 0; v < names->len; v++) {
        g_autofree char *name = g_utf8_make_valid(names->pdata[v], -1);
        g_autofree char *label =
            g_regex_replace_literal(unspellable, name, -1, 0, "\uFFFD", 0, NULL);
        SETVAS(graph, "label", v, label);
    }
}

/* Members come in the order of their communities, which is largest first. */
static void mark_members(const cevo_member_row *member, int64_t count, vertex_index *index,
                         igraph_t *graph)
{
    for (guint v = 0; v < index->keys->len; v++) SETVAS(graph, "communities", v, "");
    for (int64_t m = 0; m < count; m++) {
        igraph_integer_t v = vertex_of(index, member[m].node);
        const char *earlier = VAS(graph, "communities", v);
        if (!*earlier) SETVAN(graph, "community", v, member[m].community);
        g_autofree char *all =
            g_strdup_printf("%s%s%d", earlier, *earlier ? " " : "", member[m].community);
        SETVAS(graph, "communities", v, all);
    }
}

int cevo_graphml_snapshot(const cevo_reader *reader, int32_t snapshot, FILE *out)
{
    int32_t last = (int32_t)cevo_all_rows(reader, "snapshots").end - 1;
    if (snapshot > last)
        return cevo_fail(reader->err, CEVO_BAD_INPUT, "%s has snapshots 0 to %d, and no %d",
                         reader->name, last, snapshot);
    if (snapshot < 0) snapshot = last;
    cevo_range edges = cevo_snapshot_rows(reader, "edges", snapshot);
    cevo_range members = cevo_snapshot_rows(reader, "members", snapshot);
    g_autofree cevo_edge_row *edge = cevo_read_table(reader, &cevo_edge_schema, edges);
    g_autofree cevo_member_row *member = cevo_read_table(reader, &cevo_member_schema, members);
    int64_t edge_count = edges.end - edges.first, member_count = members.end - members.first;

    g_auto(vertex_index) index = vertex_index_new();
    for (int64_t m = 0; m < member_count; m++) vertex_of(&index, member[m].node);
    igraph_vector_int_t ends;
    igraph_vector_int_init(&ends, 2 * edge_count);
    for (int64_t e = 0; e < edge_count; e++) {
        VECTOR(ends)[2 * e] = vertex_of(&index, edge[e].source);
        VECTOR(ends)[2 * e + 1] = vertex_of(&index, edge[e].target);
    }
    igraph_t graph = create_graph(&ends, &index, IGRAPH_UNDIRECTED);
    label_nodes(reader, &index, &graph);
    mark_members(member, member_count, &index, &graph);
    for (int64_t e = 0; e < edge_count; e++) SETEAN(&graph, "weight", e, (double)edge[e].count);
    return write_graph(reader, &graph, out);
}
