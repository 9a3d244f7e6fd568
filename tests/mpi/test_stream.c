#include "support/test.h"

#include "support/input.h"

#include <stdlib.h>

static cevo_node node_named(const char *name)
{
    return cevo_key_of_text(1, name, strlen(name));
}

/* A file of three rows, the earliest of which is given. */
typedef struct {
    const char *text, *source, *target;
    double time;
    const char *deck;
} reading;

#define T 1600000000
#define JAN_2 1577923200 /* 2020 */

static const reading readings[] = {
    {"1 2 5\n2 3 6\n3 1 7", "1", "2", 5},
    {"007\t7\t5\r\n7\t8\t6\r\n\r\n8\t007\t7\r\n", "007", "7", 5},
    {"a b 5\rb c 6\rc a 7\r", "a", "b", 5},
    {"# Nodes: 3 Edges: 3\n# FromNodeId\tToNodeId\tTime\n1\t2\t5\n# 4\t5\t1\n2\t3\t6\n3\t1\t7\n",
     "1", "2", 5},
    {"% sym weighted\n% 3 3 3\n1 2 1\t1600000000\n2 3 1\t1600000001\n3 1 1\t1600000002\n", "1", "2",
     T},
    {"3\n1 2 1600000000 11\n2 3 1600000001 28\n3 1 1600000002 3\n", "1", "2", T},
    {"1600000000\t11\t12\t3B\t3B\n1600000020\t12\t13\t3B\t3B\n1600000040\t13\t11\t3B\t3B\n", "11",
     "12", T},
    {"1,2,-4,1600000000.5\n2,3,2,1600000001\n3,1,1,1600000002\n", "1", "2", T + 0.5},
    {",u,i,ts,label,idx\n0,1,2,5.0,0,1\n1,2,3,6.0,0,2\n2,3,1,7.0,0,3\n", "1", "2", 5},
    {"timestamp,head,tail,w\n5,a,b,1\n6,b,c,1\n7,c,a,1\n", "a", "b", 5},
    {"user_id,item_id,timestamp,features\n1,2,5,0,0,0\n2,3,6,0,0,0\n3,1,7,0,0,0\n", "1", "2", 5},
    {"Source,Target,Type,Id,timeset\na,b,Directed,0,<[5.0]>\nb,c,Directed,1,<[6.0]>\nc,a,Directed,"
     "2,<[7.0]>\n",
     "a", "b", 5},
    {"\xef\xbb\xbfTIME;Target;SOURCE\n5,5;b;a\n6,5;c;b\n7;a;c\n;;\n", "a", "b", 5.5},
    {"Our contacts,,\n\nfrom, to, date\n\"Lee, \"\"A\"\"\", Zoë B "
     ",2020-01-02\nb,c,2020-01-03\nc,a,2020-01-04\n",
     "Lee, \"A\"", "Zoë B", JAN_2},
    {"from,to,time\n[id],[id],[s]\na,b,5\nfrom,to,time\nb,c,6\nc,a,7\n", "a", "b", 5},
    {"author,reader,year\na,b,1999\nb,c,2000\nc,a,2001\n", "a", "b", 1999},
    {"#c,#go,5\n#go,#zig,6\n# a remark\n#zig,#c,7\n", "#c", "#go", 5},
    {"#Nodes 3 3\n1 2 5\n#Part 2 2\n2 3 6\n3 1 7\n", "1", "2", 5},
    {"u v 5\nv w 6\nw u 7\n", "u", "v", 5},
    {"5 a b\n6 b c\n7 c a\n", "a", "b", 5},
    {"\"2020-01-02 00:00:01\" 1 2\n\"2020-01-03 00:00:00\" 2 3\n\"2020-01-04 00:00:00\" 3 1\n", "1",
     "2", JAN_2 + 1},
    {"1 2 2020-01-02 01:00:00\n2 3 2020-01-03 00:00:00\n3 1 2020-01-04 00:00:00\n", "1", "2",
     JAN_2 + 3600},
    {"a,b,02/01/2020\nb,c,03/01/2020\nc,a,13/01/2020\n", "a", "b", JAN_2},
    {"a,b,1/2/20\nb,c,1/3/20\nc,a,1/13/20\n", "a", "b", JAN_2},
    {"a,b,02.01.2020\nb,c,03.01.2020\nc,a,04.01.2020\n", "a", "b", JAN_2, "time-format=dmy"},
    {"a,b,20200102\nb,c,20200103\nc,a,20200204\n", "a", "b", JAN_2},
    {"source,target,date\na,b,43832\nb,c,43833\nc,a,43834\n", "a", "b", JAN_2},
    {"a\tb\t1,000\nb\tc\t2,000\nc\ta\t1,000,000\n", "a", "b", 1000},
    {"1 2 9 5\n2 3 8 6\n3 1 7 7\n", "2", "1", 5, "columns=2,1,4"},
    {"X,Y,Sent,Read\na,b,5,9\nb,c,6,8\nc,a,7,7\n", "a", "b", 5, "columns=x, y, SENT"},
};

TEST(layouts_are_read_as_meant)
{
    for (const reading *r = readings; r < readings + G_N_ELEMENTS(readings); r++) {
        cevo_settings settings = settings_from(r->deck);
        g_auto(cevo_stream) stream = {0};
        cevo_error err = {0};
        if (read_text(r->text, &settings, &stream, &err))
            fail_msg("%s, for:\n%s", err.text, r->text);
        bool found = stream.count && stream.contacts[0].source == node_named(r->source) &&
                     stream.contacts[0].target == node_named(r->target) &&
                     stream.contacts[0].time == r->time;
        if (cevo_team_sum(world, found) != 1 || stream.rows != 3) fail_msg("misread:\n%s", r->text);
    }
}

TEST(doubts_and_faults_are_refused_with_their_cause)
{
    static const char *const refusals[][3] = {
        {"", "is empty"},
        {"source,target,time\n", "is empty"},
        {"1 2\n2 3\n", "a row needs a source, a target and a time"},
        {"1 1 5\n2 2 6\n", "only self-loops"},
        {"1 2 5\n2 3\n3 1 7\n", ":2: the row has 2 fields"},
        {"2 3\n1 2 5\n3 1 7\n", ":1: the row has 2 fields"},
        {"a,b,5\nLee,A,b,6\nc,a,7\n", ":2: the row has 4 fields"},
        {"1 2 1600000000 9\n2 1600000001 9\n3 1 1600000002 9\n", ":2: the row has 3 fields"},
        {"1 2 x\n2 3 6\n3 1 7\n", ":1: the time 'x'"},
        {"from,to,date\nx,y,never\na,b,2020-01-02\nb,c,2020-01-03\n", ":2: the time 'never'"},
        {"from,to,time\n\"a\nb\",c,5\nb,c,6\nc,a,7\n", ":2: a quote is not closed"},
        {"a,b,2020-01-02\nb,c,7\nc,a,2020-01-03\n", ":2: the time '7' is a number"},
        {"a,b,5\n,c,6\nc,a,7\n", ":2: the source is empty"},
        {"a,b,5\nb,M\xfcller,6\nc,a,7\n", "is not UTF-8"},
        {"a,b,02/01/2020\nb,c,03/01/2020\n", "give --time-format dmy or mdy"},
        {"a,b,13/01/2020\nb,c,01/14/2020\n", ":2: the time '01/14/2020' is spelt in another way"},
        {"a;b;1,250\nb;c;2,500\n", "--time-format decimal-point or decimal-comma"},
        {"a b 1600000000\nb c 1600000000000\n", "mix"},
        {"1 2 9 5\n2 3 8 6\n", "give --columns"},
        {"1,2,4\n2,3,-2\n", "as a rating has"},
        {"source,target,rating\n1,2,4\n2,3,5\n", "which column holds the time"},
        {"source,target,duration\n1,2,40\n2,3,50\n", "which column holds the time"},
        {"% sym posweighted\n1 2 4\n2 3 5\n", "which column holds the time"},
        {"20 11 12\n40 12 13\n60 13 11\n", "which column holds the time"},
        {"from,to,sent,read\na,b,2020-01-02,2020-01-03\n", "which column holds the time"},
        {"target,date,weight\na,2020-01-02,1.5\nb,2020-01-03,2\n", "which columns hold the nodes"},
        {"from,to,time\n1,7,8,5\n2,8,9,6\n", "one field more than the header"},
        {"1 2 5\n2 3 6\n", "no column '4'", "columns=1,2,4"},
        {"1 2 3 1600000000\n2 3 -1 1600000001\n", ":2: the weight '-1' is negative", "weight=3"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        cevo_settings settings = settings_from(refusals[i][2]);
        g_auto(cevo_stream) stream = {0};
        cevo_error err = {0};
        read_text(refusals[i][0], &settings, &stream, &err);
        assert_contains(err.text, refusals[i][1], refusals[i][0]);
        assert_int_equal(err.code, CEVO_BAD_INPUT);
    }
}

enum { ROWS = 60000, NODES = 5000 };

static int time_of_row(int row)
{
    return row * 7919 % ROWS - 1000;
}

/* Several blocks, so that the ranks read ranges. Each row's weight is its number. */
static char *long_list(const char *line_end, int first_fault)
{
    GString *text = g_string_new("from,to,time,weight");
    for (int row = 0; row < ROWS; row++)
        g_string_append_printf(text, "%snode number %d,node number %d,%d%s,%d", line_end,
                               row % NODES, row * 31 % NODES, time_of_row(row),
                               row >= first_fault && row % 1000 == 0 ? "?" : "", row);
    return g_string_free(text, FALSE);
}

static cevo_node numbered_node(int number)
{
    g_autofree char *name = g_strdup_printf("node number %d", number);
    return node_named(name);
}

static void check_names(const cevo_names *names)
{
    const char *name = names->text;
    for (int64_t i = 0; i < names->count; i++, name += strlen(name) + 1) {
        assert_int_equal(names->nodes[i], node_named(name));
        assert_int_equal(cevo_scale(names->nodes[i], world.size), world.rank);
    }
    assert_int_equal(names->total, NODES);
    cevo_node nodes[NODES + 1];
    int64_t numbers[NODES + 1];
    for (int i = 0; i <= NODES; i++) nodes[i] = numbered_node(i);
    qsort(nodes, NODES, sizeof *nodes, cevo_compare_nodes);
    cevo_names_number(world, names, nodes, NODES + 1, numbers);
    for (int i = 0; i <= NODES; i++) assert_int_equal(numbers[i], i < NODES ? i : -1);
}

TEST(ranges_hold_each_row_once_in_order_of_time)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (size_t kind = 0; kind < G_N_ELEMENTS(line_ends); kind++) {
        g_autofree char *text = long_list(line_ends[kind], ROWS);
        cevo_settings settings = settings_from("weight=weight");
        g_auto(cevo_stream) stream = {0};
        cevo_error err = {0};
        assert_int_equal(read_text(text, &settings, &stream, &err), CEVO_OK);
        assert_in_range(stream.count, 1, 1.5 * ROWS / world.size);
        g_autofree int *seen = CEVO_NEW(int, ROWS);
        for (int64_t i = 0; i < stream.count; i++) {
            int row = (int)stream.weights[i];
            seen[row]++;
            assert_near(stream.contacts[i].time, time_of_row(row), 0);
            assert_int_equal(stream.contacts[i].source, numbered_node(row % NODES));
            assert_true(i == 0 || stream.contacts[i - 1].time <= stream.contacts[i].time);
        }
        cevo_team_reduce(world, seen, ROWS, MPI_INT, MPI_SUM);
        for (int row = 0; row < ROWS; row++) assert_int_equal(seen[row], 1);
        check_names(&stream.names);
    }
}

TEST(the_first_faulty_line_is_named)
{
    for (int row = 1000; row < ROWS; row += 19000) {
        g_autofree char *text = long_list("\r\n", row), *place = g_strdup_printf(":%d: ", row + 2);
        cevo_settings settings = settings_from(NULL);
        g_auto(cevo_stream) stream = {0};
        cevo_error err = {0};
        read_text(text, &settings, &stream, &err);
        assert_contains(err.text, place, text);
    }
}

/* A name of two words with the node of `other`: the second word undoes what the first changed. */
static char *colliding_name(const char other[16])
{
    uint64_t words[2] = {0};
    for (int i = 0; i < 16; i++) words[i / 8] = words[i / 8] << 8 | (uint8_t)other[i];
    uint64_t wanted = cevo_scramble(cevo_key(1, words[0]) + CEVO_GOLDEN) ^ words[1];
    for (uint64_t key = 0;;) {
        char name[17] = {0};
        uint64_t first = 0;
        for (int i = 0; i < 8; i++)
            first = first << 8 | (name[i] = (char)('a' + cevo_below(&key, 26)));
        uint64_t second = cevo_scramble(cevo_key(1, first) + CEVO_GOLDEN) ^ wanted;
        bool printable = true;
        for (int i = 0; i < 8; i++)
            printable &= g_ascii_isalnum(name[15 - i] = (char)(second >> 8 * i));
        if (printable) return g_strdup(name);
    }
}

TEST(two_names_with_one_hash_are_refused)
{
    g_autofree char *twin = colliding_name("sixteen-letters!"), *list = long_list("\n", ROWS);
    g_autofree char *text = g_strdup_printf(
        "from,to,time,weight\nsixteen-letters!,a,1,1%s\n%s,a,1,1\n", strchr(list, '\n'), twin);
    for (int seed = 1; seed <= 2; seed++) {
        cevo_settings settings = settings_from(seed == 1 ? NULL : "seed=2");
        g_auto(cevo_stream) stream = {0};
        cevo_error err = {0};
        assert_int_equal(read_text(text, &settings, &stream, &err),
                         seed == 1 ? CEVO_BAD_INPUT : CEVO_OK);
        if (seed == 1) assert_contains(err.text, "another --seed", twin);
    }
}

TEST(names_that_only_look_alike_are_counted)
{
    cevo_settings settings = settings_from(NULL);
    g_auto(cevo_stream) stream = {0};
    cevo_error err = {0};
    read_text("Zo\xc3\xab a 1\nZoe\xcc\x88 a 2\nChloe\xcc\x81 a 3\n", &settings, &stream, &err);
    assert_int_equal(stream.names.total, 4);
    assert_int_equal(stream.twins, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layouts_are_read_as_meant),
        cmocka_unit_test(doubts_and_faults_are_refused_with_their_cause),
        cmocka_unit_test(ranges_hold_each_row_once_in_order_of_time),
        cmocka_unit_test(the_first_faulty_line_is_named),
        cmocka_unit_test(two_names_with_one_hash_are_refused),
        cmocka_unit_test(names_that_only_look_alike_are_counted),
    };
    return run_on_all_ranks(tests);
}
