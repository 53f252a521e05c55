/* NVIDIA GPUs: an energy counter from Volta on, and before that a power that is a mean over about a second. */
#include "energy/sources/nvml.h"

#include "energy/sources/source.h"
#include "energy/sources/vendor.h"

#include <math.h>
#include <stdlib.h>

nvml_library *nvml_open(void)
{
    int (*start)(void) = NULL;
    int (*count_gpus)(unsigned *count) = NULL;
    int (*find_gpu)(unsigned index, void **gpu) = NULL;
    void *library = vendor_load("libnvidia-ml.so.1");
    nvml_library *nvml = library ? calloc(1, sizeof *nvml) : NULL;
    if (!nvml || !VENDOR_BIND(library, start, "nvmlInit_v2") ||
        !VENDOR_BIND(library, nvml->shut_down, "nvmlShutdown") ||
        !VENDOR_BIND(library, count_gpus, "nvmlDeviceGetCount_v2") ||
        !VENDOR_BIND(library, find_gpu, "nvmlDeviceGetHandleByIndex_v2") || start() != 0) {
        free(nvml);
        return NULL;
    }
    VENDOR_BIND(library, nvml->milliwatts, "nvmlDeviceGetPowerUsage");
    VENDOR_BIND(library, nvml->millijoules, "nvmlDeviceGetTotalEnergyConsumption");
    VENDOR_BIND(library, nvml->clock, "nvmlDeviceGetClockInfo");
    VENDOR_BIND(library, nvml->memory_clocks, "nvmlDeviceGetSupportedMemoryClocks");
    VENDOR_BIND(library, nvml->graphics_clocks, "nvmlDeviceGetSupportedGraphicsClocks");
    VENDOR_BIND(library, nvml->lock_clocks, "nvmlDeviceSetGpuLockedClocks");
    VENDOR_BIND(library, nvml->unlock_clocks, "nvmlDeviceResetGpuLockedClocks");
    unsigned count = 0;
    count_gpus(&count);
    for (; nvml->count < (int)count && nvml->count < NVML_MOST_GPUS; nvml->count++)
        if (find_gpu(nvml->count, &nvml->gpus[nvml->count]) != 0)
            nvml->gpus[nvml->count] = NULL;
    return nvml;
}

void nvml_close(nvml_library *nvml)
{
    if (nvml)
        nvml->shut_down();
    free(nvml);
}

static double read_energy(const energy_domain *domain)
{
    const nvml_library *nvml = domain->library;
    unsigned long long energy = 0;
    return nvml->millijoules && nvml->millijoules(domain->device, &energy) == 0 ? (double)energy : NAN;
}

static double read_power(const energy_domain *domain)
{
    const nvml_library *nvml = domain->library;
    unsigned power = 0;
    return nvml->milliwatts && nvml->milliwatts(domain->device, &power) == 0 ? (double)power : NAN;
}

void nvml_find(domain_list *list)
{
    nvml_library *nvml = list->nvml = nvml_open();
    for (int i = 0; nvml && i < nvml->count; i++) {
        energy_domain gpu = {
            .source = "nvml",
            .part = PART_GPU,
            .vendor = "nvidia",
            .read = read_energy,
            .scale = 1e-3,
            .period = 0.02,
            .library = nvml,
            .device = nvml->gpus[i],
        };
        if (!gpu.device)
            continue;
        if (isnan(read_energy(&gpu)))
            gpu.read = read_power, gpu.is_power = true, gpu.period = 1;
        domains_add_numbered(list, &gpu, "gpu", i);
    }
}
