/* The part of NVIDIA's management library that the meter and the sweep use. Each call returns 0 on success. */
#ifndef MARTLET_ENERGY_NVML_H
#define MARTLET_ENERGY_NVML_H

enum { NVML_MOST_GPUS = 32, NVML_CLOCK_GRAPHICS = 0, NVML_NOT_SUPPORTED = 3, NVML_NO_PERMISSION = 4 };

/* The calls that a driver lacks are NULL, but for the first. */
typedef struct {
    int (*shut_down)(void);
    int (*milliwatts)(void *gpu, unsigned *power);
    int (*millijoules)(void *gpu, unsigned long long *energy);
    int (*clock)(void *gpu, int which, unsigned *mhz);
    int (*memory_clocks)(void *gpu, unsigned *count, unsigned *mhz);
    int (*graphics_clocks)(void *gpu, unsigned memory_mhz, unsigned *count, unsigned *mhz);
    int (*lock_clocks)(void *gpu, unsigned least_mhz, unsigned most_mhz);
    int (*unlock_clocks)(void *gpu);
    void *gpus[NVML_MOST_GPUS]; /* NULL for one that this user may not see */
    int count;
} nvml_library;

/* NULL without the library or its driver. */
nvml_library *nvml_open(void);
void nvml_close(nvml_library *nvml);

#endif
