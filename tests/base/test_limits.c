/* Input just within the limits of docs/limits.md is taken, and input past them is refused by name. */
#include "base/record.h"
#include "base/text_file.h"
#include "energy/green500/green500.h"
#include "energy/import/import.h"
#include "energy/sweep/value_list.h"
#include "node/machine.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <unistd.h>

/* `form` may take the number of each copy. */
static void write_repeated(const char *head, const char *form, int copies, const char *tail)
{
    FILE *file = fopen("input", "w");
    fputs(head, file);
    for (int i = 0; i < copies; i++)
        strchr(form, '%') ? fprintf(file, form, i) : fputs_unlocked(form, file);
    fputs(tail, file);
    fclose(file);
}

static martlet_status read_text(const char *path, int64_t most_bytes, size_t length)
{
    char *text = NULL;
    martlet_status status = text_file_read(path, most_bytes, &text);
    assert_true(status != MARTLET_OK || strlen(text) == length);
    free(text);
    return status;
}

static martlet_status read_pipe(int bytes, int64_t most_bytes)
{
    int ends[2];
    char path[32];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(dprintf(ends[1], "%*s", bytes, ""), bytes);
    if (bytes <= most_bytes) /* otherwise it never ends */
        close(ends[1]);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    return read_text(path, most_bytes, bytes);
}

TEST(files_pipes_and_devices_are_read_only_up_to_the_limit)
{
    write_repeated("", "x", 30000, "");
    assert_ok(read_text("input", 30000, 30000));
    assert_refused(read_text("input", 29999, 0), "input: larger than the limit");
    assert_int_equal(truncate("input", INT64_C(1) << 33), 0);
    assert_refused(read_text("input", 1 << 28, 0), "larger than the limit of 256 MiB");
    unlink("input");
    assert_ok(read_pipe(20000, 20000));
    assert_refused(read_pipe(40000, 20000), "larger than the limit");
    assert_ok(read_text("/dev/null", 100, 0));
    assert_refused(read_text("/dev/zero", INT64_MAX, 0), "binary data");
    assert_refused(read_text(".", 100, 0), "Is a directory");
}

static martlet_status begin(void *context, int line, void **target)
{
    (void)line;
    *target = context;
    return MARTLET_OK;
}

/* Makes the Lua the body of a function, which has less time than a file, and calls that. */
static martlet_status run_lua(const char *body, double *value)
{
    static const script_field fields[] = {{"f", SCRIPT_SCALAR_PROFILE}, {0}};
    static const script_section sections[] = {{"give", fields, sizeof(script_profile), .begin = begin}, {0}};
    char text[512];
    snprintf(text, sizeof text, "give { f = function() %s end }", body);
    script_profile profile;
    script_source source = {"in.lua", text};
    lua_script *script = NULL;
    martlet_status status = script_open(&source, sections, &profile, &script);
    if (status == MARTLET_OK)
        status = script_sample(script, &profile, "f", 1, 1, (double[][3]){{0}}, value);
    script_close(script);
    return status;
}

#define SPARSE "local t = {1} for i = 40, 0, -1 do t[1 << i] = 1 end "

TEST(lua_cannot_hide_a_long_loop_in_a_library_function)
{
    static const char *const cases[][2] = {
        {"string.rep('', 1e15)", "in.lua:1: more than the limit of 16777216 elements"},
        {"table.move({}, 1, 1e15, 1)", "limit of 16777216 elements"},
        {"table.move({}, math.maxinteger - (1 << 30), math.maxinteger, 1)", "limit of 16777216 elements"},
        {SPARSE "table.insert(t, 1, 0)", "limit of 16777216 elements"},
        {SPARSE "table.remove(t, 1)", "limit of 16777216 elements"},
        {"('a'):rep(99):find(('a*'):rep(20) .. 'b')", "could pass the limit of steps on a text of 99 bytes"},
        {"('a'):rep(50):match(('a?'):rep(50) .. ('a'):rep(50))", "limit of steps"},
        {"('('):rep(1e6):gsub('%b()', '')", "limit of steps"},
        {"('a'):rep(1e6):gmatch('[]a]-b')", "limit of steps"},
        {"('a'):rep(1e6):find(('a'):rep(5e5) .. 'b', 1, true)", "limit of steps"},
        {"while true do print('x') end", "in.lua:1: stopped at the limit of printed text"},
        {"local s, t = ('x'):rep(1e7), {} for i = 1, 1e5 do t[i] = s end pcall(table.sort, t) while 1 do end",
         "in.lua:1: stopped at the limit of time"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_refused(run_lua(cases[i][0], &(double){0}), cases[i][1]);
}

TEST(ordinary_uses_of_those_functions_work)
{
    static const char *const sixes[] = {
        "local x, y = ('2 x 3'):match('^%s*(%d+)%s*x%s*(%d+)%s*$') return x * y",
        "local n = 0 for w in ('-1.5 '):rep(6e4):gmatch('([-+.%d]+)') do n = n + 1 end return n / 1e4",
        "return (('a'):rep(300):find('a*a*a*$')) + #('a'):rep(3e4):match('a*$') / 6e3",
        "local t = {9, 6, 1} table.sort(t) table.insert(t, 1, 0) table.remove(t) return table.move(t, 3, 3, 1)[1]",
        "local t = {1, 6} table.sort(t, function(a, b) return a > b end) return t[1]",
    };
    for (int i = 0; i < COUNT_OF(sixes); i++) {
        double value = 0;
        assert_ok(run_lua(sixes[i], &value));
        assert_near(value, 6, 0);
    }
}

static martlet_status read_nested_lua(int depth)
{
    static machine_file machine;
    char text[1024] = "node {} x = ";
    memset(memset(text + strlen(text), '}', 2 * (size_t)depth), '{', depth);
    return machine_read(&(script_source){"in.lua", text}, &machine);
}

static martlet_status read_record(void)
{
    json_t *record = NULL;
    martlet_status status = record_read("input", &record);
    json_decref(record);
    return status;
}

static martlet_status import(void)
{
    static energy_study study;
    martlet_status status = study_import((const char *[]){"input"}, 1, &(import_options){0}, &study);
    study_destroy(&study);
    return status;
}

TEST(nesting_is_limited)
{
    assert_ok(read_nested_lua(190));
    assert_refused(read_nested_lua(250), "in.lua:1: nested deeper than the limit");
    write_repeated("{\"format\": 1, \"results\": ", "[", 3000, "");
    assert_refused(read_record(), "maximum parsing depth");
    assert_refused(import(), "maximum parsing depth");
}

TEST(json_is_counted_before_it_is_parsed)
{
    write_repeated("{\"format\": 1, \"results\": [", "{},{},{},{},{},", 500000, "{}]}");
    assert_refused(read_record(), "input: more than the limit of 5000000 values");
    assert_refused(import(), "input: more than the limit of 5000000 values");
    write_repeated("{\"format\": 1, \"results\": [], \"text\": \"\\\"", ",,,,,,,,,,", 500001, "\"}");
    assert_ok(read_record());
}

TEST(tables_are_limited_in_width_and_length)
{
    write_repeated("time,energy\n1,2", ",", 9998, "\n");
    assert_ok(import());
    write_repeated("time,energy\n1,2", ",", 9999, "\n");
    assert_refused(import(), "input:2: more than the limit of 10000 columns");
    write_repeated("{\"format\": 1, \"results\": [", "{\"key %d\": 1},", 20000, "{}]}");
    assert_refused(import(), "more than the limit of 10000 columns");
    write_repeated("", "A title\n", 5000, "time,energy\n1,2\n");
    assert_refused(import(), "in its first 32 KiB");
    write_repeated("JobID Elapsed ConsumedEnergy\n-- ", "-", 10000, "\n");
    assert_refused(import(), "input:2: wider than the limit of 10000");
    write_repeated("{\"cache\": {}, \"tune_params\": {", "\"p%d\": [], ", 256, "\"last\": []}}");
    assert_refused(import(), "more than the limit of 256 parameters");
    text_table table = {.path = "input"};
    for (int line = 1; line <= 4000001; line++)
        table_add_row(&table, line);
    assert_refused(table_check_whole(&table), "input:4000000: more than the limit of 4000000 rows");
    table_destroy(&table);
}

static martlet_status read_log(void)
{
    hpl_log log;
    martlet_status status = hpl_log_read("input", &log);
    free(log.phases);
    return status;
}

static martlet_status read_trace(const char *text)
{
    power_trace trace;
    scratch_write("input", text);
    martlet_status status = power_trace_read("input", &(trace_options){0}, &trace);
    free(trace.readings);
    return status;
}

TEST(logs_and_traces_are_limited)
{
    write_repeated("", "HPL_pdgesv() start time 1\nHPL_pdgesv() end time 2\n", 10001, "");
    assert_refused(read_log(), "input:20002: more than the limit of 10000 tests");
    assert_refused(read_trace("time,power\n1,1e308\n2,1e308\n"), "input:2: column \"power\": 1e+308 is out of range");
    assert_refused(read_trace("time,power\n1,-5\n2,5\n"), "input:2: column \"power\": -5 is out of range");
    assert_refused(read_trace("time,power\n1,5\n99999999999999999999,5\n"), "is not a date");
}

TEST(typed_values_are_not_cut_to_fit)
{
    assert_refused(units_parse_integer("9223372036854775808", 0, INT64_MAX, &(int64_t){0}), "not a whole number");
    char text[80];
    snprintf(text, sizeof text, "%064d", 12);
    assert_refused(value_list_parse(text, value_parse_cores, 1, &(value_list){0}), "too long");
    assert_refused(value_list_parse("1-2000000000", value_parse_cores, 1, &(value_list){0}), "limit of 512 values");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_pipes_and_devices_are_read_only_up_to_the_limit),
        cmocka_unit_test(lua_cannot_hide_a_long_loop_in_a_library_function),
        cmocka_unit_test(ordinary_uses_of_those_functions_work),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(json_is_counted_before_it_is_parsed),
        cmocka_unit_test(tables_are_limited_in_width_and_length),
        cmocka_unit_test(logs_and_traces_are_limited),
        cmocka_unit_test(typed_values_are_not_cut_to_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
