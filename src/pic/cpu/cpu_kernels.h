/* The plasma kernels for a CPU device. */
#ifndef MARTLET_PIC_CPU_KERNELS_H
#define MARTLET_PIC_CPU_KERNELS_H

#include "pic/kernels.h"

extern const pic_kernels pic_cpu_kernels;

#endif
