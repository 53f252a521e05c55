/*
 * Stands in for NVML and for AMD SMI. A GPU is a folder, $STAND_IN_GPUS/nvidia-N or amd-N, whose files are its
 * readings. A locked clock is the file `locked`.
 */
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define EXPORTED(declaration) \
    declaration;              \
    declaration

enum { MOST_GPUS = 8, NOT_SUPPORTED = 3, NO_PERMISSION = 4, NO_DRIVER = 9 };

static char folders[2][MOST_GPUS][PATH_MAX / 2];

static unsigned find_gpus(int is_amd)
{
    const char *root = getenv("STAND_IN_GPUS");
    unsigned count = 0;
    for (; root && count < MOST_GPUS; count++) {
        snprintf(folders[is_amd][count], sizeof folders[0][0], "%s/%s-%u", root, is_amd ? "amd" : "nvidia", count);
        if (access(folders[is_amd][count], F_OK) != 0)
            break;
    }
    return count;
}

static const char *path_of(const void *gpu, const char *name)
{
    static _Thread_local char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", (const char *)gpu, name);
    return path;
}

static int read_number(const void *gpu, const char *name, unsigned long long *value)
{
    char text[32];
    FILE *file = fopen(path_of(gpu, name), "r");
    int error = file && fgets(text, sizeof text, file) ? 0 : NOT_SUPPORTED;
    *value = error ? 0 : strtoull(text, NULL, 10);
    if (file)
        fclose(file);
    return error;
}

static int read_unsigned(const void *gpu, const char *name, unsigned *value)
{
    unsigned long long wide = 0;
    int error = read_number(gpu, name, &wide);
    *value = (unsigned)wide;
    return error;
}

EXPORTED(int nvmlInit_v2(void))
{
    return find_gpus(0) > 0 ? 0 : NO_DRIVER;
}

EXPORTED(int nvmlShutdown(void))
{
    return 0;
}

EXPORTED(int nvmlDeviceGetCount_v2(unsigned *count))
{
    *count = find_gpus(0);
    return 0;
}

EXPORTED(int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **gpu))
{
    *gpu = folders[0][index];
    return 0;
}

EXPORTED(int nvmlDeviceGetTotalEnergyConsumption(void *gpu, unsigned long long *millijoules))
{
    return read_number(gpu, "millijoules", millijoules);
}

EXPORTED(int nvmlDeviceGetPowerUsage(void *gpu, unsigned *milliwatts))
{
    return read_unsigned(gpu, "milliwatts", milliwatts);
}

EXPORTED(int nvmlDeviceGetClockInfo(void *gpu, int which, unsigned *mhz))
{
    return which == 0 ? read_unsigned(gpu, "locked", mhz) : NOT_SUPPORTED;
}

EXPORTED(int nvmlDeviceGetSupportedMemoryClocks(void *gpu, unsigned *count, unsigned *mhz))
{
    *count = 1;
    *mhz = 1215;
    return gpu ? 0 : NOT_SUPPORTED;
}

EXPORTED(int nvmlDeviceGetSupportedGraphicsClocks(void *gpu, unsigned memory_mhz, unsigned *count, unsigned *mhz))
{
    *count = 0;
    for (unsigned clock = 1410; clock >= 210; clock -= 15)
        mhz[(*count)++] = clock;
    return gpu && memory_mhz == 1215 ? 0 : NOT_SUPPORTED;
}

EXPORTED(int nvmlDeviceSetGpuLockedClocks(void *gpu, unsigned least_mhz, unsigned most_mhz))
{
    if (least_mhz != most_mhz || access(path_of(gpu, "forbidden"), F_OK) == 0)
        return NO_PERMISSION;
    FILE *file = fopen(path_of(gpu, "locked"), "w");
    fprintf(file, "%u\n", most_mhz);
    return fclose(file);
}

EXPORTED(int nvmlDeviceResetGpuLockedClocks(void *gpu))
{
    unlink(path_of(gpu, "locked"));
    return 0;
}

EXPORTED(int amdsmi_init(uint64_t flags))
{
    return flags == 2 && find_gpus(1) > 0 ? 0 : NO_DRIVER;
}

EXPORTED(int amdsmi_shut_down(void))
{
    return 0;
}

EXPORTED(int amdsmi_get_socket_handles(uint32_t *count, void **sockets))
{
    *count = find_gpus(1);
    for (unsigned i = 0; i < *count; i++)
        sockets[i] = folders[1][i];
    return 0;
}

/* Each GPU is in two partitions. */
EXPORTED(int amdsmi_get_processor_handles(void *socket, uint32_t *count, void **processors))
{
    *count = 2;
    processors[0] = processors[1] = socket;
    return 0;
}

EXPORTED(int amdsmi_get_energy_count(void *gpu, uint64_t *count, float *resolution, uint64_t *timestamp))
{
    unsigned long long value = 0;
    int error = read_number(gpu, "count", &value);
    *count = value;
    *resolution = 15.25F;
    *timestamp = 0;
    return error;
}
