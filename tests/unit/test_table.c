#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "input/frame.h"

static char notes[1024];

static rr_status load(const char *text, const char *target, rr_frame *frame, rr_error *err) {
    const rr_table_options options = {.header_line = -1};
    FILE *file = fmemopen((char *)text, strlen(text), "r");
    rr_table table;
    rr_role roles[16] = {};
    int column;
    rr_status status;
    *frame = (rr_frame){};
    RR_TRY(rr_table_open_text(&table, file, "t.csv", &options, target, err));
    RR_TRY(rr_table_pick(&table, target, &column, err));
    roles[column] = RR_ROLE_RESPONSE;
    RR_TRY(rr_frame_read(&table, roles, frame, err));
done:
    snprintf(notes, sizeof notes, "%s", table.notes.chars ? table.notes.chars : "");
    rr_table_close(&table);
    fclose(file);
    return status;
}

static rr_frame loaded(const char *text, const char *target) {
    rr_frame frame;
    rr_error err;
    if (load(text, target, &frame, &err) != RR_OK) {
        fail_msg("%s\n%.500s", err.text, text);
        abort();
    }
    return frame;
}

#define ROWS "1.5,1040,7\n-2,3,8.25\n0.5,6,9\n"

static void every_dialect_gives_the_same_numbers(void **) {
    const double x[] = {1.5, 1040, -2, 3, 0.5, 6}, y[] = {7, 8.25, 9};
    const struct {
        const char *text, *number;
        bool named;
    } cases[] = {
        {"a,b,y\n" ROWS, "3", true},
        {"\xEF\xBB\xBF\"a\",\"b\",\"Y\"\r\n\"1.5\",\"1,040\",\"7\"\r\n\r\n-2,3,8.25\r\n0.5,6,9",
         "3", true},
        {"a,b,y\r1.5,1040,7\r-2,3,8.25\r0.5,6,9\r", "3", true},
        {"a;b;y\n1,5;1.040;7\n-2;3;8,25\n0,5;6;9\n;;\n", "3", true},
        {"a,b,y\n\"1,5\",1040,7\n-2,3,\"8,25\"\n\"0,5\",6,9\n", "3", true},
        {"a\tb\ty\n1,5\t1040\t7\n-2\t3\t8,25\n0,5\t6\t9\n", "3", true},
        {"a | b | y\n1.5 | 1040 | 7\n-2 | 3 | 8.25\n0.5 | 6 | 9\n", "3", true},
        {"a, b, y,\n1.5, 1040, 7,\n-2, 3, 8.25,\n0.5, 6, 9,\n", "3", true},
        {"a,b,y\n1.5,1040,7,\n-2,3,8.25,\n0.5,6,9,\n", "3", true},
        {"   a     b  y\n 1.5  1040\t7\n  -2     3  8.25 \n   \n 0.5     6  9\n", "3", true},
        {"a b y\n1,5 1040 7\n-2 3 8,25\n0,5 6 9\n", "3", true},
        {"Three word title\n\na b y\n1.5 1040 7\n-2 3 8.25\n0.5 6 9\n", "3", true},
        {"Trial 4, by \"us\"\n\na,b,y\n" ROWS, "3", true},
        {"\"A\" title; of 2024\na,b,y\n" ROWS, "3", true},
        {"Report,,\n,,\na,b,y\n" ROWS, "3", true},
        {"sep=,\na,b,y\nm,kg,-\n" ROWS, "3", true},
        {"# Made today\n# a b y\n1.5 1040 7\n# a remark\n-2 3 8.25\n0.5 6 9\n", "3", true},
        {"```csv\na,b,y\n" ROWS "```\n", "3", true},
        {"\"a\" \"b\" \"y\"\n\"1\" 1.5 1040 7\n\"2\" -2 3 8.25\n\"3\" 0.5 6 9\n", "4", true},
        {"\"\",\"a\",\"b\",\"y\"\n\"u, v\",1.5,1040,7\n\"w\nx\",-2,3,8.25\n\"z\"\"\",0.5,6,9\n",
         "4", true},
        {"y,b_id,a,b\n7,11,1.5,1040\n8.25,12,-2,3\n9,13,0.5,6\n", "1", true},
        {"a,b,y\n1.5,1040,7\nNA,1,2\n-2,3,8.25\n1,?,2\n0.5,6,9\n1,2,\n", "3", true},
        {"a,b,y\n" ROWS "\nSource: our office, 2024\nAll rights reserved\n", "3", true},
        {"a,b,y\n" ROWS ",,\nProvisional,,\n\x1A", "3", true},
        {"a,b,y\n" ROWS "..,1,2\n1,\u2013,2\n", "3", true},
        {"a,b,y\n" ROWS "Total,1049,24.25\n", "3", true},
        {"a,b,y\n" ROWS "Sum:,1049\n", "3", true},
        {"a,850,y\n" ROWS, "3", true},
        {ROWS, "3", false},
        {"A title\n" ROWS, "3", false},
        {"0,1,2\n" ROWS, "3", false},
        {"1,5;1040;7\n-2;3;8,25\n0,5;6;9\n", "3", false},
        {" 1.5e0 1.04E+03 7\n-2 3 8.25\n.5 6. 9\n", "3", false}};
    for (size_t i = 0; i < 2 * RR_COUNT(cases); i++) {
        if (i % 2 && !cases[i / 2].named) continue;
        rr_frame frame = loaded(cases[i / 2].text, i % 2 ? "y" : cases[i / 2].number);
        if (frame.rows != 3 || frame.variable_count != 2)
            fail_msg("%zu rows of %d from\n%s", frame.rows, frame.variable_count,
                     cases[i / 2].text);
        assert_memory_equal(frame.x, x, sizeof x);
        assert_memory_equal(frame.y, y, sizeof y);
        assert_string_equal(frame.variables[0].name, cases[i / 2].named ? "a" : "x1");
        rr_frame_free(&frame);
    }
}

static void text_is_encoded_or_left_out(void **) {
    rr_frame frame =
        loaded("name;kind;same;remark;y\n"
               "Ann Lee;red, dark;1;;1,5\nBo;blue;1;odd;2\nCy;red, dark;1;;3\nDi;blue;1;;4\n"
               "Ed;green;1;;NA\nFay;;1;;6\nGus;blue;1;;7\n",
               "y");
    const double levels[] = {1, 0, 1, 0, 0};
    assert_int_equal(frame.variable_count, 1);
    assert_int_equal(frame.missing_rows, 2);
    assert_int_equal(frame.variables[0].level_count, 2);
    assert_string_equal(frame.variables[0].levels[1], "red, dark");
    assert_memory_equal(frame.x, levels, sizeof levels);
    assert_non_null(strstr(notes, "column 1 (name) is left out"));
    assert_non_null(strstr(notes, "column 3 (same) is left out: it is constant"));
    assert_non_null(strstr(notes, "column 4 (remark) is left out: most of its cells are missing"));
    rr_frame_free(&frame);
}

static void levels_that_look_alike_are_pointed_out(void **) {
    rr_frame frame = loaded("k,y\noak,1\nOak,2\noak,3\nOak,4\n", "y");
    assert_int_equal(frame.variables[0].level_count, 2);
    assert_non_null(strstr(notes, "'oak' and 'Oak' are taken for different levels"));
    rr_frame_free(&frame);
    frame = loaded("k,y\n\u00E9,1\nb,2\n\u00E9,3\nb,4\ne\u0301,5\nb,6\n", "y");
    assert_non_null(strstr(notes, "the level 'e\u0301' has only one row"));
    rr_frame_free(&frame);
}

static void a_summary_is_skipped_but_a_level_is_not(void **) {
    const struct {
        const char *ending;
        size_t data_rows;
    } cases[] = {{"Total,10,10\n", 0},
                 {",,\n\"Grand Total (n = 4)\",10,10\n\nSource: us\n", 0},
                 {"Min,1,1\nMEAN,2.5,2.5\nMax,4,4", 0},
                 {"average,5,5\na,6,6\n", 2},
                 {"total,5,5\ntotal,6,6\n", 2},
                 {"mean,5,5\na,6,6\nmean,7,7\nSum,28,28\n", 3},
                 {"Max,5,5\n", 1},
                 {"Total knee,5,5\n", 1}};
    for (size_t i = 0; i < RR_COUNT(cases); i++) {
        char *text = rr_format("k,x,y\na,1,1\nb,2,2\na,3,3\nb,4,4\n%s", cases[i].ending);
        rr_frame frame = loaded(text, "y");
        assert_int_equal(frame.rows, 4 + cases[i].data_rows);
        assert_int_equal(frame.missing_rows, 0);
        if (!cases[i].data_rows) assert_non_null(strstr(notes, "taken for a summary"));
        rr_frame_free(&frame);
        free(text);
    }
}

/* The label comes before the end of a block, and the end of the text after it. */
static void a_summary_may_straddle_blocks(void **) {
    enum { COUNT = (1 << 18) / 8 - 3 };
    rr_text text = {};
    rr_text_add(&text, "k,xxx,y\n");
    for (int i = 0; i < COUNT; i++) rr_text_add(&text, "a,%03d,1\n", i % 1000);
    rr_text_add(&text, "Sum,1,2\nMean,1,2\nMax,1,2\n");
    rr_frame frame = loaded(text.chars, "y");
    assert_int_equal(frame.rows, COUNT);
    rr_frame_free(&frame);
    free(text.chars);
}

static void names_may_be_numbers(void **) {
    rr_frame frame = loaded("2019,2020,2021\n" ROWS, "2020");
    assert_int_equal(frame.rows, 3);
    assert_near(frame.y[0], 1040, 0);
    assert_string_equal(frame.variables[1].name, "2021");
    rr_frame_free(&frame);
}

static void doubts_name_line_and_column(void **) {
    const char *cases[][3] = {
        {"a,b,y\n" ROWS "1,about 2,3\n", "y", "t.csv:5: column 2 (b): 'about 2' is not"},
        {"a,b,y\nabout 1,2,3\n" ROWS, "y", "t.csv:2: column 1 (a)"},
        {"a,b,y\n" ROWS "1,2,inf\n", "y", "t.csv:5: column 3 (y): 'inf'"},
        {"a,y\n5%,1\n6%,2\n", "y", "t.csv:2: column 1 (a): '5%'"},
        {"a,y\n(5.1),1\n(6.2),2\n7,3\n", "y", "t.csv:2: column 1 (a): '(5.1)'"},
        {"a,y\n5.1-,1\n6.2-,2\n7,3\n", "y", "t.csv:2: column 1 (a): '5.1-'"},
        {"a,b,y\n" ROWS "Second part\n" ROWS, "y", "t.csv:5: this line is text"},
        {"a,b,y\n" ROWS "1,2,yes\n", "y", "t.csv:5: column 3 (y): 'yes'"},
        {"a,b,y\n" ROWS "1,2\n", "y", "t.csv:5: this row has 2 cells"},
        {"a,b,y\n" ROWS "1,2,3,4\n", "y", "t.csv:5: this row has 4 cells"},
        {"a,b,y\n" ROWS "1,\"2,3\n", "y", "t.csv:5: column 2 opens a quote"},
        {"a;y\n1,234;1\n2,500;2\n", "y", "t.csv:2: column 1 (a): the comma in '1,234'"},
        {"a;y\n1,5;1\n2,5;2\n3.5;3\n", "y", "t.csv:4: column 1 (a): '3.5'"},
        {"a,y\n1,5,2,5\n3,5,4,5\n", "y", "t.csv"},
        {"a,b,c,y\n" ROWS, "3", "t.csv:1: this line has 4 cells"},
        {"a,y\n" ROWS, "y", "t.csv:1: this line has 2 cells"},
        {"1,2x,3\n" ROWS, "3", "t.csv:1: this line mixes names and numbers"},
        {"a,a,y\n" ROWS, "y", "both named 'a'"},
        {"a,b,yield\n" ROWS, "yeild", "the nearest is 'yield'"},
        {"gene_10,gene_11,gene_27\n" ROWS, "gene-27", "the nearest is 'gene_27'"},
        {ROWS, "y", "has no header"},
        {ROWS, "4", "its numbers are 1 to 3"},
        {"a,b,y\n", "y", "no rows of data"},
        {"\n \n", "y", "is empty"}};
    for (size_t i = 0; i < RR_COUNT(cases); i++) {
        rr_frame frame;
        rr_error err = {""};
        if (load(cases[i][0], cases[i][1], &frame, &err) != RR_BAD_INPUT ||
            !strstr(err.text, cases[i][2]))
            fail_msg("expected \"%s\", got \"%s\"", cases[i][2], err.text);
        rr_frame_free(&frame);
    }
}

/* Shifting the text by one byte at a time moves the end of a block through every part of a row. */
static void rows_may_straddle_blocks(void **) {
    enum { COUNT = 16000 };
    for (int shift = 0; shift < 24; shift++) {
        rr_text text = {};
        rr_text_add(&text, "%*sk,x,y\r\n", shift, "");
        for (int i = 0; i < COUNT; i++) rr_text_add(&text, "\"a\r\n%d\",%d,%d.5\r\n", i % 2, i, i);
        rr_frame frame = loaded(text.chars, "y");
        assert_int_equal(frame.rows, COUNT);
        for (size_t i = 0; i < COUNT; i++) {
            assert_true(frame.x[2 * i] == i % 2 && frame.x[2 * i + 1] == i);
            assert_near(frame.y[i], i + 0.5, 0);
        }
        rr_frame_free(&frame);
        rr_error err;
        rr_text_add(&text, "a,b,c\r\n");
        assert_int_equal(load(text.chars, "y", &frame, &err), RR_BAD_INPUT);
        assert_non_null(strstr(err.text, "t.csv:32002: column 2"));
        rr_frame_free(&frame);
        free(text.chars);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_dialect_gives_the_same_numbers),
                                       cmocka_unit_test(text_is_encoded_or_left_out),
                                       cmocka_unit_test(a_summary_is_skipped_but_a_level_is_not),
                                       cmocka_unit_test(a_summary_may_straddle_blocks),
                                       cmocka_unit_test(names_may_be_numbers),
                                       cmocka_unit_test(levels_that_look_alike_are_pointed_out),
                                       cmocka_unit_test(doubts_name_line_and_column),
                                       cmocka_unit_test(rows_may_straddle_blocks)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
