/* The meter, on replayed machines. */
#include "base/host_clock.h"
#include "energy/counter.h"
#include "energy/meter.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <unistd.h>

#define RAPL "class/powercap/intel-rapl"
#define INTEL_RANGE 262143328850.0
#define AMD_RANGE 65532610987.0

/* A counter that a test drives. */
typedef struct {
    const char *file, *name; /* a powercap zone has a name */
    double watts, range, counts_per_joule;
    double count;
} replayed;

typedef struct {
    char root[32];
    replayed *counters;
    int count;
    energy_meter *meter;
    meter_tally mark;
    energy_reading reading;
} replay;

static _Atomic time_t played_seconds;

/* The meter's clock keeps up with the replay. */
int real_clock_gettime(clockid_t which, struct timespec *now) __asm__("__real_clock_gettime");
int replayed_clock_gettime(clockid_t which, struct timespec *now) __asm__("__wrap_clock_gettime");
int replayed_clock_gettime(clockid_t which, struct timespec *now)
{
    int result = real_clock_gettime(which, now);
    now->tv_sec += which == CLOCK_MONOTONIC ? played_seconds : 0;
    return result;
}

/* Whole or not at all, since the meter's thread may be reading. */
static void put(const replay *machine, const char *file, const char *text)
{
    char path[PATH_MAX];
    char draft[PATH_MAX + 8];
    snprintf(path, sizeof path, "%s/%s", machine->root, file);
    snprintf(draft, sizeof draft, "%s.new", path);
    scratch_write(draft, text);
    assert_int_equal(rename(draft, path), 0);
}

static void put_counter(const replay *machine, const replayed *counter, const char *attribute, const char *text)
{
    char file[256];
    snprintf(file, sizeof file, counter->name ? "%s/%s" : "%s", counter->file, attribute);
    put(machine, file, text);
}

static void advance(replay *machine, double seconds)
{
    for (replayed *counter = machine->counters; counter < machine->counters + machine->count; counter++) {
        counter->count += counter->watts * seconds * (counter->name ? 1e6 : counter->counts_per_joule);
        counter->count = counter->range > 0 ? fmod(counter->count, counter->range) : counter->count;
        char text[64];
        snprintf(text, sizeof text, strstr(counter->file, "cray") ? "%.0f J 1700000000 us\n" : "%.0f\n",
                 counter->count);
        put_counter(machine, counter, "energy_uj", text);
    }
}

static replay *prepare(replayed *counters, int count)
{
    static replay machine;
    played_seconds = 0;
    machine = (replay){"machine-XXXXXX", counters, count};
    assert_non_null(mkdtemp(machine.root));
    setenv("STAND_IN_GPUS", machine.root, true);
    for (const replayed *zone = counters; zone < counters + count; zone++) {
        char range_text[32];
        snprintf(range_text, sizeof range_text, "%.0f\n", zone->range);
        if (zone->name) {
            put_counter(&machine, zone, "name", zone->name);
            put_counter(&machine, zone, "max_energy_range_uj", range_text);
        }
    }
    advance(&machine, 0);
    return &machine;
}

static void begin(replay *machine)
{
    assert_ok(meter_open(machine->root, (meter_sink){0}, &machine->meter));
    meter_mark(machine->meter, &machine->mark);
}

/* In steps of 25 s, each of which the meter sees. */
static void play(replay *machine, int seconds)
{
    meter_tally ignored;
    for (int played = 0; played < seconds; played += 25) {
        played_seconds += 25;
        advance(machine, 25);
        meter_mark(machine->meter, &ignored);
    }
}

static double end(replay *machine)
{
    meter_read_since(machine->meter, &machine->mark, &machine->reading);
    meter_close(machine->meter);
    return machine->reading.joules;
}

static double measure(replay *machine, int seconds)
{
    begin(machine);
    play(machine, seconds);
    return end(machine);
}

static const domain_reading *domain_named(const replay *machine, const char *name)
{
    for (int i = 0; i < machine->reading.domain_count; i++)
        if (strcmp(machine->reading.domains[i].name, name) == 0)
            return &machine->reading.domains[i];
    fail_msg("there is no domain %s", name);
    return machine->reading.domains;
}

TEST(two_intel_sockets_are_packages_and_dram_through_many_wraps)
{
    replayed zones[] = {
        {RAPL ":0", "package-1\n", 250, INTEL_RANGE, .count = 2.6e11},
        {RAPL ":0:0", "core\n", 180, INTEL_RANGE},
        {RAPL ":0:1", "dram\n", 30, 65712999613.0},
        {RAPL ":1", "package-0\n", 200, INTEL_RANGE},
        {RAPL ":1/intel-rapl:1:0", "dram\n", 20, 65712999613.0},
    };
    replay *machine = prepare(zones, COUNT_OF(zones));
    assert_near(measure(machine, 8000), 500 * 8000.0, 1e-3);
    assert_near(domain_named(machine, "package-1")->joules, 250 * 8000.0, 1e-3);
    assert_near(domain_named(machine, "package-0/dram")->joules, 20 * 8000.0, 1e-3);
    assert_string_equal(domain_named(machine, "package-1/core")->left_out, "inside its package");
    assert_false(machine->reading.is_partial);
}

TEST(a_laptop_counts_neither_psys_nor_mmio)
{
    replayed zones[] = {
        {RAPL ":0", "package-0\n", 400, INTEL_RANGE},      {RAPL ":0:0", "core\n", 300, INTEL_RANGE},
        {RAPL ":0:1", "uncore\n", 50, INTEL_RANGE},        {RAPL ":1", "psys\n", 700, INTEL_RANGE},
        {RAPL "-mmio:0", "package-0\n", 400, INTEL_RANGE}, {RAPL "-mmio:0:0", "dram\n", 10, INTEL_RANGE},
    };
    replay *machine = prepare(zones, COUNT_OF(zones));
    assert_near(measure(machine, 3000), 400 * 3000.0, 1e-3);
    assert_near(domain_named(machine, "psys")->joules, 700 * 3000.0, 1e-3);
    assert_string_equal(domain_named(machine, "mmio/package-0")->left_out, "repeats another zone");
    assert_near(measure(prepare(zones + 3, 1), 1000), 700 * 1000.0, 1e-3);
}

TEST(amd_dies_mirror_their_socket_and_intel_dies_do_not)
{
    replayed amd[] = {
        {RAPL ":0", "package-0-die-0\n", 400, AMD_RANGE},        {RAPL ":1", "package-0-die-1\n", 400, AMD_RANGE},
        {RAPL ":2", "package-1-die-0\n", 300, AMD_RANGE},        {RAPL ":3", "package-1-die-1\n", 300, AMD_RANGE},
        {"class/hwmon/hwmon0/energy1_input", NULL, 400, 0, 1e6},
    };
    replay *machine = prepare(amd, COUNT_OF(amd));
    put(machine, "class/hwmon/hwmon0/name", "amd_energy\n");
    put(machine, "class/hwmon/hwmon0/energy1_label", "Esocket0\n");
    assert_near(measure(machine, 1000), 700 * 1000.0, 1e-3);
    assert_string_equal(domain_named(machine, "amd_energy/Esocket0")->left_out, "another source has it");
    replayed intel[] = {{RAPL ":0", "package-0-die-0\n", 150, INTEL_RANGE, .count = 5e10},
                        {RAPL ":1", "package-0-die-1\n", 150, INTEL_RANGE, .count = 9e10}};
    assert_near(measure(prepare(intel, 2), 4000), 300 * 4000.0, 1e-3);
}

TEST(a_cray_node_already_includes_its_parts)
{
    replayed counters[] = {
        {"cray/pm_counters/energy", NULL, 2000, 0, 1, 1e9}, {"cray/pm_counters/accel0_energy", NULL, 400, 0, 1},
        {"cray/pm_counters/cpu_energy", NULL, 200, 0, 1},   {RAPL ":0", "package-0\n", 200, AMD_RANGE},
        {"nvidia-0/millijoules", NULL, 400, 0, 1e3},
    };
    replay *machine = prepare(counters, COUNT_OF(counters));
    assert_near(measure(machine, 1000), 2e6, 0);
    assert_near(domain_named(machine, "node/accel0")->joules, 4e5, 0);
    assert_string_equal(domain_named(machine, "gpu-0")->left_out, "inside the node's counter");
}

TEST(gpus_of_both_vendors_add_to_the_sockets_and_unknown_sensors_do_not)
{
    replayed counters[] = {
        {"nvidia-0/millijoules", NULL, 300, 0, 1e3, 7e12},
        {"amd-0/count", NULL, 15.25 * 32, 0, 1e6 / 15.25},
        {"class/hwmon/hwmon0/energy1_input", NULL, 9, 0, 1e6},
        {"class/hwmon/hwmon0/energy2_input", NULL, 100, 0, 1e6},
        {"class/hwmon/hwmon1/energy1_input", NULL, 488, 0, 1e6},
        {"class/hwmon/hwmon2/energy1_input", NULL, 5, 0, 1e6},
    };
    replay *machine = prepare(counters, COUNT_OF(counters));
    put(machine, "class/hwmon/hwmon0/name", "amd_energy\n");
    put(machine, "class/hwmon/hwmon0/energy1_label", "Ecore000\n");
    put(machine, "class/hwmon/hwmon0/energy2_label", "Esocket0\n");
    put(machine, "class/hwmon/hwmon1/name", "amdgpu\n");
    put(machine, "class/hwmon/hwmon2/name", "ina238\n");
    assert_near(measure(machine, 500), (300 + 488 + 100) * 500.0, 1e-2);
    assert_string_equal(domain_named(machine, "ina238/energy1")->left_out, "what it covers is not known");
}

TEST(power_is_integrated_where_there_is_no_counter)
{
    replay *machine = prepare(NULL, 0);
    put(machine, "nvidia-0/milliwatts", "250000\n");
    put(machine, "class/hwmon/hwmon0/name", "amdgpu\n");
    put(machine, "class/hwmon/hwmon0/power1_average", "100000000\n");
    put(machine, "class/hwmon/hwmon1/name", "amdgpu\n");
    put(machine, "class/hwmon/hwmon1/power1_input", "35000000\n");
    put(machine, "class/hwmon/hwmon1/in1_label", "vddnb\n");
    begin(machine);
    sleep_seconds(0.06);
    double joules = end(machine);
    assert_near(joules / machine->reading.seconds, 350, 1e-6);
    assert_true(reading_is_coarse(&machine->reading));
}

TEST(nothing_to_read_is_not_zero)
{
    assert_true(isnan(measure(prepare(NULL, 0), 100)));
    replayed zones[] = {{RAPL ":0", "package-0\n", 0, INTEL_RANGE}, {"nvidia-0/millijoules", NULL, 0, 0, 1e3}};
    replay *machine = prepare(zones, COUNT_OF(zones));
    begin(machine);
    sleep_seconds(0.3);
    assert_true(isnan(end(machine)));
    assert_int_equal(domain_named(machine, "package-0")->state, DOMAIN_STUCK);
    assert_int_equal(domain_named(machine, "gpu-0")->state, DOMAIN_STUCK);
}

TEST(an_unreadable_part_is_left_out_but_half_of_one_spoils_the_total)
{
    replayed zones[] = {{"nvidia-0/millijoules", NULL, 300, 0, 1e3},
                        {RAPL ":0", "package-0\n", 100, INTEL_RANGE},
                        {RAPL ":1", "package-1\n", 100, INTEL_RANGE}};
    replay *machine = prepare(zones, COUNT_OF(zones));
    put(machine, RAPL ":1/energy_uj", "");
    machine->count = 2;
    assert_true(isnan(measure(machine, 100)));
    assert_int_equal(domain_named(machine, "package-1")->state, DOMAIN_UNREADABLE);
    put(machine, RAPL ":0/energy_uj", "");
    machine->count = 1;
    assert_near(measure(machine, 100), 30000, 1e-6);
    assert_true(machine->reading.is_partial);
    assert_non_null(strstr(machine->reading.remedy, "chmod"));
}

TEST(a_counter_that_is_reset_is_not_taken_to_have_wrapped)
{
    replayed gpu = {"nvidia-0/millijoules", NULL, 300, 0, 1e3, 1e9};
    replay *machine = prepare(&gpu, 1);
    begin(machine);
    gpu.count = 0;
    play(machine, 200);
    assert_true(isnan(end(machine)));
    assert_int_equal(domain_named(machine, "gpu-0")->state, DOMAIN_UNREADABLE);
}

TEST(a_perf_event_that_cannot_be_opened_gives_its_remedy)
{
    replay *machine = prepare(NULL, 0);
    put(machine, "bus/event_source/devices/power/type", "2000000000\n");
    put(machine, "bus/event_source/devices/power/cpumask", "0,4-5\n");
    put(machine, "bus/event_source/devices/power/events/energy-pkg", "event=0x02\n");
    put(machine, "bus/event_source/devices/power/events/energy-pkg.scale", "2.3283064365386962890625e-10\n");
    assert_true(isnan(measure(machine, 0)));
    assert_int_equal(machine->reading.domain_count, 3);
    assert_non_null(strstr(machine->reading.remedy, "perf_event_paranoid"));
}

TEST(a_counter_sums_any_steps_through_any_wraps_and_misses)
{
    test_random random = {5};
    for (int trial = 0; trial < 200; trial++) {
        energy_domain domain = {.scale = 1e-6, .range = random_between(&random, 1000, 2000000000)};
        energy_counter counter = {0};
        double raw = floor(random_unit(&random) * domain.range);
        double total = 0;
        counter_advance(&counter, &domain, raw, 0);
        for (int poll = 1; poll <= 100; poll++) {
            double step = floor(random_unit(&random) * domain.range / 2);
            total += step;
            raw = fmod(raw + step, domain.range);
            counter_advance(&counter, &domain, poll % 7 == 3 ? NAN : raw, poll);
        }
        assert_near(counter.joules, total * 1e-6, total * 1e-18);
        assert_int_equal(counter.lapses, 0);
    }
}

TEST(a_fall_that_no_package_could_have_drawn_is_a_reset_and_not_a_wrap)
{
    energy_domain domain = {.scale = 1e-6, .range = INTEL_RANGE, .period = 1e-3};
    energy_counter counter = {0};
    counter_advance(&counter, &domain, INTEL_RANGE - 4e6, 100);
    counter_advance(&counter, &domain, 6e6, 100.05);
    assert_true(counter.joules == 10 && counter.lapses == 0);
    counter_advance(&counter, &domain, 1e6, 100.1);
    assert_true(counter.joules == 10 && counter.lapses == 1);
}

TEST(a_counter_shows_its_period_its_stall_and_a_gap_that_could_hide_a_wrap)
{
    energy_domain domain = {.scale = 1, .range = 1e6, .period = 0.02};
    energy_counter counter = {0};
    for (int poll = 0; poll < 100; poll++)
        counter_advance(&counter, &domain, floor(poll / 4.0), 0.05 * poll);
    assert_near(counter_period(&counter, &domain), 0.2, 1e-9);
    assert_int_equal(counter.stalls, 0);
    counter_advance(&counter, &domain, 24, 10);
    assert_int_equal(counter.stalls, 1);
    counter_advance(&counter, &domain, 30, 200);
    assert_int_equal(counter.lapses, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_intel_sockets_are_packages_and_dram_through_many_wraps),
        cmocka_unit_test(a_laptop_counts_neither_psys_nor_mmio),
        cmocka_unit_test(amd_dies_mirror_their_socket_and_intel_dies_do_not),
        cmocka_unit_test(a_cray_node_already_includes_its_parts),
        cmocka_unit_test(gpus_of_both_vendors_add_to_the_sockets_and_unknown_sensors_do_not),
        cmocka_unit_test(power_is_integrated_where_there_is_no_counter),
        cmocka_unit_test(nothing_to_read_is_not_zero),
        cmocka_unit_test(an_unreadable_part_is_left_out_but_half_of_one_spoils_the_total),
        cmocka_unit_test(a_counter_that_is_reset_is_not_taken_to_have_wrapped),
        cmocka_unit_test(a_perf_event_that_cannot_be_opened_gives_its_remedy),
        cmocka_unit_test(a_counter_sums_any_steps_through_any_wraps_and_misses),
        cmocka_unit_test(a_fall_that_no_package_could_have_drawn_is_a_reset_and_not_a_wrap),
        cmocka_unit_test(a_counter_shows_its_period_its_stall_and_a_gap_that_could_hide_a_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
