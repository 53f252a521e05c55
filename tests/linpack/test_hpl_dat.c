#include "linpack/hpl_dat.h"
#include "support/scratch.h"

enum { LINES = 31, TEXT_BYTES = 1 << 14 };

static const char *const sample[LINES] = {
    "A title",        "2027 tuning runs", "out.txt name", "6 device", "3 count",     "1000 2000 3000 4000 Ns",
    "2 count",        "96 192 NBs",       "1 PMAP",       "2 count",  "1 2 Ps",      "4 3 Qs",
    "16.0 threshold", "2 count",          "0 2 PFACTs",   "1 count",  "4 NBMINs",    "1 count",
    "3 NDIVs",        "1 count",          "1 RFACTs",     "2 count",  "0 10 BCASTs", "1 count",
    "1 DEPTHs",       "2 SWAP",           "64 threshold", "0 L1",     "0 U",         "1 equilibration",
    "8 alignment",
};

typedef struct {
    char text[TEXT_BYTES];
    size_t length;
} document;

static void append(document *to, const char *text)
{
    to->length += snprintf(to->text + to->length, TEXT_BYTES - to->length, "%s", text);
}

/* The sample's first `lines`, with line `changed` (from 1) replaced. */
static martlet_status parse_edited(int lines, int changed, const char *replacement, lu_suite *suite)
{
    document file = {0};
    for (int i = 0; i < lines; i++) {
        append(&file, i + 1 == changed ? replacement : sample[i]);
        append(&file, "\n");
    }
    return hpl_dat_parse("HPL.dat", file.text, suite);
}

static void assert_test(const lu_suite *suite, int64_t index, const char *expected)
{
    lu_test test = suite_test(suite, index);
    char text[128];
    snprintf(text, sizeof text, "%s %d %d %dx%d", test.code, (int)test.n, (int)test.nb, test.grid.p, test.grid.q);
    assert_string_equal(text, expected);
}

static void assert_is_sample(const lu_suite *suite)
{
    assert_int_equal(suite_tests(suite), 2 * 3 * 2 * 2 * 2);
    assert_test(suite, 0, "WC10C3L4 1000 96 1x4");
    assert_test(suite, 1, "WC10C3R4 1000 96 1x4");
    assert_test(suite, 2, "WC110C3L4 1000 96 1x4");
    assert_test(suite, 4, "WC10C3L4 1000 192 1x4");
    assert_test(suite, 8, "WC10C3L4 2000 96 1x4");
    assert_test(suite, 47, "WC110C3R4 3000 192 2x3");
    assert_near(suite->threshold, 16, 0);
    assert_int_equal(suite->output, OUTPUT_STDOUT);
    assert_string_equal(suite->output_file, "out.txt");
}

static void append_respaced(document *file, const char *line, test_random *random)
{
    static const char *const gaps[] = {" ", "\t", "        ", " \t ", "\xC2\xA0"};
    append(file, random_between(random, 0, 1) ? RANDOM_CHOICE(random, gaps) : "");
    for (; *line; line++)
        append(file, *line == ' ' ? RANDOM_CHOICE(random, gaps) : (char[]){*line, '\0'});
}

TEST(spacing_line_ends_and_blank_lines_change_nothing)
{
    static const char *const endings[] = {"\n", "\r\n", "\r", "\r\r\n"};
    static const char *const tails[] = {"", "\n", "\n#### for another program\n3 sizes\n"};
    test_random random = {4};
    for (int trial = 0; trial < 300; trial++) {
        document file = {0};
        const char *ending = RANDOM_CHOICE(&random, endings);
        append(&file, trial % 2 ? "\xEF\xBB\xBF" : "");
        for (int i = 0; i < LINES; i++) {
            append(&file, i > 0 ? ending : "");
            while (random_between(&random, 0, 3) == 0) {
                append_respaced(&file, "", &random);
                append(&file, ending);
            }
            bool blank_title = i < 2 && random_between(&random, 0, 2) == 0;
            append_respaced(&file, blank_title ? "" : sample[i], &random);
        }
        append(&file, RANDOM_CHOICE(&random, tails));
        scratch_write("respaced.dat", file.text);
        lu_suite suite;
        assert_ok(hpl_dat_read("respaced.dat", &suite));
        assert_is_sample(&suite);
    }
}

TEST(other_spellings_of_the_same_values_are_read)
{
    const char *const sizes[] = {"1e3 2E3 3.0e3", "1000 2000 3000# Ns", "01000 2000.0 +3000"};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        lu_suite suite;
        assert_ok(parse_edited(LINES, 6, sizes[i], &suite));
        assert_is_sample(&suite);
    }
}

TEST(devices_6_and_7_are_streams_and_the_rest_a_file)
{
    lu_suite suite;
    assert_ok(parse_edited(LINES, 4, "7", &suite));
    assert_int_equal(suite.output, OUTPUT_STDERR);
    assert_ok(parse_edited(LINES, 4, "0", &suite));
    assert_int_equal(suite.output, OUTPUT_FILE);
}

TEST(an_output_name_is_a_whole_word_of_any_kind)
{
    const char *const names[] = {"64nodes.out", "2027-01-02.out", "run#2.out"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        lu_suite suite;
        assert_ok(parse_edited(LINES, 3, names[i], &suite));
        assert_string_equal(suite.output_file, names[i]);
    }
}

TEST(a_fault_is_named_with_its_line)
{
    const struct {
        int line;
        const char *text, *message;
    } faults[] = {
        {6, "1000 2000 Ns", "HPL.dat:6: the Ns: line 5 announces 3 but this one has 2"},
        {6, "10,000 2 3", "HPL.dat:6: the Ns: \"10,000\" has a comma"},
        {6, "1 2 10 000", "HPL.dat:6: the Ns: \"10 000\" looks like one number"},
        {6, "0 1 2", "HPL.dat:6: the Ns: \"0\" is not a whole number from 1"},
        {5, "65", "HPL.dat:5: the number of Ns: \"65\" is not a whole number from 1 to 64"},
        {8, "NBs", "HPL.dat:8: the NBs: \"NBs\" is not a number"},
        {12, "4 Qs", "HPL.dat:12: the Qs: line 10 announces 2"},
        {13, "16,0", "HPL.dat:13: the threshold: \"16,0\" has a comma"},
        {15, "0 3", "HPL.dat:15: the PFACTs: \"3\" is not a whole number from 0 to 2"},
        {9, "\n\n2", "HPL.dat:11: PMAP"},
    };
    lu_suite suite;
    for (int i = 0; i < COUNT_OF(faults); i++)
        assert_refused(parse_edited(LINES, faults[i].line, faults[i].text, &suite), faults[i].message);
    assert_refused(hpl_dat_read("absent.dat", &suite), "absent.dat: cannot open it: No such file");
    assert_refused(hpl_dat_read("/dev/zero", &suite), "binary data");
}

TEST(a_file_with_too_few_settings_is_refused)
{
    lu_suite suite;
    assert_refused(parse_edited(15, 0, NULL, &suite), "HPL.dat:16: the file ends before the number of NBMINs");
    for (int lines = 0; lines < LINES; lines++)
        assert_refused(parse_edited(lines, 0, NULL, &suite), lines > 2 ? "dialect" : "no settings");
    for (int missing = 4; missing <= LINES; missing++)
        assert_refused(parse_edited(LINES, missing, "", &suite), "a line is missing");
}

int main(void)
{
    const struct CMUnitTest hpl_dat[] = {
        cmocka_unit_test(spacing_line_ends_and_blank_lines_change_nothing),
        cmocka_unit_test(other_spellings_of_the_same_values_are_read),
        cmocka_unit_test(devices_6_and_7_are_streams_and_the_rest_a_file),
        cmocka_unit_test(an_output_name_is_a_whole_word_of_any_kind),
        cmocka_unit_test(a_fault_is_named_with_its_line),
        cmocka_unit_test(a_file_with_too_few_settings_is_refused),
    };
    return cmocka_run_group_tests(hpl_dat, NULL, NULL);
}
