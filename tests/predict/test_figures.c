/* From ranks' figures to a machine file, and back. */
#include "predict/calibrate/calibration.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

static node_figures rank_on(const char *host, uint32_t likeness, double rate)
{
    node_figures rank = {.likeness = likeness, .node = {.memory = 1 << 30}, 40, 100};
    rank.node.cpu = (machine_cpu){
        4, 2, .peak = rate, rate, 1e10, .row_copy = 1e9, 1, 1, {{96, rate, rate / 2, rate}}, {{3, 2e-8, 3e-9}}};
    snprintf(rank.rank.host, sizeof rank.rank.host, "%s", host);
    return rank;
}

static void test_ranks_add_up_to_nodes_and_the_slow_one_is_named(void **state)
{
    (void)state;
    node_figures ranks[] = {rank_on("a", 1, 1e11), rank_on("b", 1, 1e11), rank_on("c", 1, 1e11), rank_on("d", 2, 5e10),
                            rank_on("a", 1, 1e11), rank_on("b", 1, 4e10), rank_on("c", 1, 1e11)};
    machine_figures machine = {0};
    assert_int_equal(figures_combine(ranks, COUNT_OF(ranks), &machine), MARTLET_OK);
    assert_int_equal(machine.kind_count, 2);
    assert_int_equal(machine.kinds[0].node.count, 3);
    assert_int_equal(machine.kinds[0].node.cpu.cores, 8);
    assert_true(machine.kinds[0].node.cpu.linpack[0].update == 2e11);
    assert_int_equal(machine.slow_count, 1);
    assert_string_equal(machine.slow[0].host, "b");
}

static void test_the_file_gives_back_the_measured_power_whatever_the_names(void **state)
{
    (void)state;
    node_figures rank = rank_on("\"]]\n\\", 1, 1e11);
    machine_figures figures = {0};
    assert_int_equal(figures_combine(&rank, 1, &figures), MARTLET_OK);
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    figures_write_machine(&figures, out);
    fclose(out);
    machine_file machine;
    assert_int_equal(machine_read(&(script_source){"written", text}, &machine), MARTLET_OK);
    const machine_cpu *cpu = &machine.kinds->cpu;
    assert_true(cpu->power.w0 == 40 && fabs(machine_busy_cores_watts(cpu) - 60) < 0.05);
    assert_true(cpu->linpack[0].panel == 5e10 && fabs(cpu->plasma[0].particle - 3e-9) < 1e-15);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_ranks_add_up_to_nodes_and_the_slow_one_is_named),
        cmocka_unit_test(test_the_file_gives_back_the_measured_power_whatever_the_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
