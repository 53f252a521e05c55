/* Naming and sharing out devices, and the general layer on the first OpenCL device, which is PoCL in CI. */
#include "node/accelerator_set.h"
#include "support/test.h"

TEST(lists_of_devices)
{
    device_list list = {0};
    assert_ok(device_list_parse(" CUDA : 010, cpu ,opencl", &list));
    assert_true(!list.without_cpu && !list.all && list.count == 2);
    assert_string_equal(list.named[0].plugin, "cuda");
    assert_true(list.named[0].index == 10 && list.named[1].index == EVERY_INDEX);
    assert_ok(device_list_parse("cuda", &list));
    assert_true(list.without_cpu);
    assert_ok(device_list_parse("all", &list));
    assert_true(list.all && !list.without_cpu && list.count == 0);
    const char *const bad[] = {"", "cpu,", "cuda:", "cuda:-1", "cpu:0", "../cuda", "cuda 0", "cuda:0:1", "cuda:0,1"};
    for (int i = 0; i < COUNT_OF(bad); i++)
        assert_refused(device_list_parse(bad[i], &list), "is not cpu, all");
}

TEST(every_rank_gets_a_device_and_every_device_a_rank_evenly)
{
    test_random random = {1};
    for (int trial = 0; trial < 500; trial++) {
        uint32_t near[24];
        uint32_t taken[24];
        int ranks = random_between(&random, 1, COUNT_OF(near));
        int devices = random_between(&random, 1, MOST_ACCELERATORS);
        int sharers[MOST_ACCELERATORS] = {0};
        for (int rank = 0; rank < ranks; rank++)
            near[rank] = (uint32_t)random_bits(&random);
        accelerator_share_out(ranks, devices, near, taken);
        for (int rank = 0; rank < ranks; rank++) {
            assert_in_range(__builtin_popcount(taken[rank]), max64(devices / ranks, 1), ceil_div(devices, ranks));
            for (int device = 0; device < devices; device++)
                sharers[device] += (int)(taken[rank] >> device & 1);
        }
        for (int device = 0; device < devices; device++)
            assert_in_range(sharers[device], max64(ranks / devices, 1), ceil_div(ranks, devices));
    }
}

TEST(ranks_get_the_devices_on_their_own_socket)
{
    uint32_t taken[4];
    accelerator_share_out(2, 4, (uint32_t[]){0xC, 0x3}, taken);
    assert_memory_equal(taken, ((uint32_t[]){0xC, 0x3}), 2 * sizeof *taken);
    accelerator_share_out(4, 2, (uint32_t[]){2, 2, 1, 1}, taken);
    assert_memory_equal(taken, ((uint32_t[]){2, 2, 1, 1}), sizeof taken);
}

TEST(a_missing_plug_in_or_device_is_named)
{
    accelerator_census census = {0};
    assert_refused(accelerator_find("abacus", EVERY_INDEX, &census), "no \"abacus\" plug-in");
    assert_refused(accelerator_find("opencl", 99, &census), "there is no opencl:99");
}

static int failures;

static void count_failure(void)
{
    failures++;
}

static accelerator *open_first(double memory)
{
    accelerator_census census = {0};
    accelerator *device = NULL;
    assert_ok(accelerator_find("opencl", 0, &census));
    census.devices[0].info.memory = memory;
    assert_ok(accelerator_open(&census.devices[0], count_failure, &device));
    return device;
}

static const char scale_source[] = "typedef struct { int64_t count; float factor; } scaling;\n"
                                   "KERNEL scale(GLOBAL float *values, scaling by)\n"
                                   "{ if (ITEM < by.count) values[ITEM] *= by.factor; }\n";

TEST(a_kernel_runs_between_two_strided_copies_on_other_streams)
{
    accelerator *device = open_first(1e6);
    float rows[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
    struct {
        int64_t count;
        float factor;
    } by = {6, -1};
    accelerator_memory memory;
    plugin_launch launch = {NULL, by.count, 64, 1, .parameters = &by, sizeof by};
    assert_ok(accelerator_allocate(device, sizeof rows, &memory));
    assert_ok(accelerator_compile(device, scale_source, (const char *[]){"scale"}, 1, &launch.kernel));
    launch.buffers[0] = memory.handle;
    plugin_copy middle = {&rows[0][1], memory.handle, 0, 2 * sizeof(float), 3, sizeof rows[0], 2 * sizeof(float)};
    device_event out = 0;
    for (int round = 0; round < 601; round++) { /* more events than a stream keeps */
        accelerator_after(device, STREAM_IN, out);
        accelerator_copy_in(device, STREAM_IN, middle);
        accelerator_after(device, STREAM_BULK, accelerator_mark(device, STREAM_IN));
        accelerator_launch(device, STREAM_BULK, &launch);
        accelerator_after(device, STREAM_OUT, accelerator_mark_busy(device, STREAM_BULK));
        accelerator_copy_out(device, STREAM_OUT, middle);
        out = accelerator_mark(device, STREAM_OUT);
    }
    accelerator_finish(device, STREAM_OUT);
    assert_memory_equal(rows, ((float[]){1, -2, -3, 4, 5, -6, -7, 8, 9, -10, -11, 12}), sizeof rows);
    assert_true(accelerator_busy_seconds(device, STREAM_BULK) > 0 && failures == 0);
    accelerator_release(device, &memory);
    accelerator_close(device);
}

TEST(failures_name_the_device_and_the_cause)
{
    accelerator *device = open_first(1000);
    accelerator_memory memory;
    void *kernel = NULL;
    check_status(accelerator_allocate(device, 2000, &memory), MARTLET_FAILED, "is out of memory", __FILE__, __LINE__);
    check_status(accelerator_compile(device, scale_source, (const char *[]){"absent"}, 1, &kernel), MARTLET_FAILED,
                 "absent: there is no such kernel", __FILE__, __LINE__);
    assert_ok(accelerator_allocate(device, 100, &memory));
    char beyond[200] = {0};
    for (int i = 0; i < 2; i++)
        accelerator_copy_in(device, STREAM_IN, (plugin_copy){beyond, memory.handle, 0, sizeof beyond, 1});
    assert_true(failures == 1 && strstr(martlet_message(), "opencl:0"));
    accelerator_finish(device, STREAM_IN);
    accelerator_release(device, &memory);
    accelerator_close(device);
}

int main(void)
{
    const struct CMUnitTest accelerators[] = {
        cmocka_unit_test(lists_of_devices),
        cmocka_unit_test(every_rank_gets_a_device_and_every_device_a_rank_evenly),
        cmocka_unit_test(ranks_get_the_devices_on_their_own_socket),
        cmocka_unit_test(a_missing_plug_in_or_device_is_named),
        cmocka_unit_test(a_kernel_runs_between_two_strided_copies_on_other_streams),
        cmocka_unit_test(failures_name_the_device_and_the_cause),
    };
    return cmocka_run_group_tests(accelerators, NULL, NULL);
}
