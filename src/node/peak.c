#include "node/peak.h"

#include "node/cpu_device.h"

#include <math.h>
#include <omp.h>

/* A window is long enough to span the time slices of a shared core. The first also lets the clock settle. */
enum { WINDOWS = 4 };
static const double window_seconds = 0.012;

typedef struct {
    compute_device *cpu;
    const peak_kernel *kernel;
    double best;
} peak_search;

typedef struct {
    const peak_kernel *kernel;
    double deadline;
    _Atomic int64_t *operations;
} window_job;

static void burn(const void *arguments, const cpu_piece *piece)
{
    (void)piece;
    const window_job *job = arguments;
    double operations = 0;
    while (omp_get_wtime() < job->deadline)
        operations += job->kernel->burst();
    *job->operations += (int64_t)operations;
}

static void time_windows(void *context)
{
    peak_search *search = context;
    const cpu_options *options = cpu_device_options(search->cpu);
    for (int window = 0; window < WINDOWS; window++) {
        _Atomic int64_t operations = 0;
        double start = omp_get_wtime();
        window_job job = {search->kernel, start + window_seconds, &operations};
        cpu_job threads = {burn, CPU_ARGUMENTS(job), .pieces = options->threads};
        device_wait(search->cpu, cpu_submit(search->cpu, threads, (device_order){0}));
        search->best = fmax(search->best, (double)operations / (omp_get_wtime() - start));
    }
}

double cpu_measure_peak(compute_device *cpu, number_format format)
{
    static const peak_kernel *const kernels[FORMAT_COUNT][ISA_COUNT] = {
        {ISA_VARIANTS(fma_peak_fp64)}, {ISA_VARIANTS(fma_peak_fp32)}, {[ISA_AVX512] = BF16_VARIANT(fma_peak)}};
    peak_search search = {cpu, kernels[format][cpu_device_options(cpu)->isa]};
    cpu->ops->drive(cpu, time_windows, &search);
    return search.best;
}
