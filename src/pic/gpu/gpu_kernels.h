/* The plasma kernels for a CPU device with accelerators beside it. */
#ifndef MARTLET_PIC_GPU_KERNELS_H
#define MARTLET_PIC_GPU_KERNELS_H

#include "node/accelerator_set.h"
#include "pic/kernels.h"

/* The backend's options. */
typedef struct {
    const accelerator_set *accelerators;
    bool without_cpu; /* it then steps no tile, unless the step has collisions */
} pic_gpu_options;

extern const pic_kernels pic_gpu_kernels;

/* The CPU's own kernels if the set is empty. The options must outlive it. */
pic_backend pic_choose_backend(compute_device *cpu, const pic_gpu_options *options);

#endif
