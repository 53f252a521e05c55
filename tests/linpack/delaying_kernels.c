/* Compiled once for each number format. */
#include "linpack/delaying_kernels.h"

#include <math.h>

static int64_t item;

typedef format_real real;
#define KERNEL static void
#define FUNCTION static inline
#define GLOBAL
#define ITEM item

/* All kernels take three buffers. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "linpack/gpu/kernels.cl"

/* Backwards, since no order of items is promised. */
#define RUNNER(name)                                                                            \
    static void run_##name(void *const buffers[3], kernel_parameters parameters, int64_t items) \
    {                                                                                           \
        for (item = items - 1; item >= 0; item--)                                               \
            name(buffers[0], buffers[1], buffers[2], parameters);                               \
    }
EACH_LU_KERNEL(RUNNER)

#define ENTRY(name) {#name, run_##name},
const plain_kernel FORMAT_NAMED(plain_kernels)[] = {EACH_LU_KERNEL(ENTRY){0}};
