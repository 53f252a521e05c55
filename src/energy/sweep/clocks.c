#include "energy/sweep/clocks.h"

#include <math.h>

static bool has_gpu(const clock_control *control, int gpu)
{
    return (control->gpus >> gpu) & 1U;
}

static martlet_status open_cpus(clock_control *control)
{
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        clock_span own;
        if (!CPU_ISSET(cpu, &control->cpus))
            continue;
        MARTLET_TRY(cpufreq_offer(control->sysfs, cpu, &own, &control->steps));
        control->span = (clock_span){fmax(control->span.least, own.least), fmin(control->span.most, own.most)};
    }
    return MARTLET_OK;
}

static void *first_gpu(const clock_control *control)
{
    return control->nvml->gpus[__builtin_ctz(control->gpus)];
}

/* Those that go with the first memory clock that the driver lists, which is its highest. */
static void read_gpu_steps(clock_control *control)
{
    const nvml_library *nvml = control->nvml;
    unsigned mhz[LIST_MOST_VALUES];
    unsigned count = LIST_MOST_VALUES;
    if (!nvml->memory_clocks || !nvml->graphics_clocks || nvml->memory_clocks(first_gpu(control), &count, mhz) != 0)
        return;
    count = LIST_MOST_VALUES;
    if (nvml->graphics_clocks(first_gpu(control), mhz[0], &count, mhz) != 0)
        return;
    control->span = (clock_span){INFINITY, 0};
    for (unsigned i = 0; i < count; i++) {
        value_list_add(&control->steps, mhz[i] / 1e3);
        control->span = (clock_span){fmin(control->span.least, mhz[i] / 1e3), fmax(control->span.most, mhz[i] / 1e3)};
    }
}

static martlet_status open_gpus(clock_control *control)
{
    const nvml_library *nvml = control->nvml = nvml_open();
    if (!nvml || !nvml->lock_clocks || !nvml->unlock_clocks)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "there is no NVIDIA driver that can lock a clock");
    uint32_t present = 0;
    for (int gpu = 0; gpu < nvml->count; gpu++)
        present |= nvml->gpus[gpu] ? 1U << gpu : 0;
    control->gpus = control->gpus == ALL_GPUS && present ? present : control->gpus;
    if (control->gpus & ~present)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "there is no GPU %d", __builtin_ctz(control->gpus & ~present));
    read_gpu_steps(control);
    return MARTLET_OK;
}

martlet_status clocks_open(const char *sysfs, uint32_t gpus, clock_control *control)
{
    *control = (clock_control){sysfs, .gpus = gpus, .span = {0, INFINITY}};
    sched_getaffinity(0, sizeof control->cpus, &control->cpus);
    return gpus ? open_gpus(control) : open_cpus(control);
}

double clocks_nearest(const clock_control *control, double ghz)
{
    const value_list *steps = &control->steps;
    double nearest = steps->count > 0 ? steps->values[0] : fmax(control->span.least, fmin(ghz, control->span.most));
    for (int i = 0; i < steps->count; i++)
        nearest = fabs(steps->values[i] - ghz) < fabs(nearest - ghz) ? steps->values[i] : nearest;
    return nearest;
}

static martlet_status write_journal(clock_control *control)
{
    MARTLET_TRY(journal_open(control->sysfs, &control->journal));
    for (int gpu = 0; gpu < NVML_MOST_GPUS; gpu++)
        if (has_gpu(control, gpu))
            journal_add_gpu(&control->journal, gpu);
    for (int cpu = 0; cpu < CPU_SETSIZE && !control->gpus; cpu++) {
        clock_span limits;
        if (!CPU_ISSET(cpu, &control->cpus))
            continue;
        MARTLET_TRY(cpufreq_get_limits(control->sysfs, cpu, &limits));
        journal_add_cpu(&control->journal, cpu, limits);
    }
    return journal_commit(&control->journal);
}

static martlet_status lock_gpu(const nvml_library *nvml, int gpu, double ghz)
{
    unsigned mhz = (unsigned)lround(ghz * 1e3);
    int error = nvml->lock_clocks(nvml->gpus[gpu], mhz, mhz);
    if (error == NVML_NO_PERMISSION)
        return MARTLET_FAIL(MARTLET_FAILED, "only root may lock the clock of GPU %d", gpu);
    if (error != 0)
        return MARTLET_FAIL(MARTLET_FAILED, "cannot lock GPU %d at %u MHz: NVML's error %d", gpu, mhz, error);
    return MARTLET_OK;
}

martlet_status clocks_set(clock_control *control, double ghz)
{
    if (!control->journal.file)
        MARTLET_TRY(write_journal(control));
    for (int gpu = 0; gpu < NVML_MOST_GPUS; gpu++)
        if (has_gpu(control, gpu))
            MARTLET_TRY(lock_gpu(control->nvml, gpu, ghz));
    for (int cpu = 0; cpu < CPU_SETSIZE && !control->gpus; cpu++)
        if (CPU_ISSET(cpu, &control->cpus))
            MARTLET_TRY(cpufreq_set_limits(control->sysfs, cpu, (clock_span){ghz, ghz}));
    return MARTLET_OK;
}

void clocks_sample_gpu(const clock_control *control, clock_watch *watch)
{
    unsigned mhz = 0;
    if (control->nvml->clock && control->nvml->clock(first_gpu(control), NVML_CLOCK_GRAPHICS, &mhz) == 0)
        watch->sum += mhz / 1e3, watch->samples++;
}

martlet_status clocks_close(clock_control *control)
{
    martlet_status status = journal_restore(&control->journal);
    nvml_close(control->nvml);
    control->nvml = NULL;
    return status;
}
