/* What the CUDA plug-in's files share. */
#ifndef MARTLET_PLUGINS_CUDA_PLUGIN_H
#define MARTLET_PLUGINS_CUDA_PLUGIN_H

#include "node/plugin.h"

#include <cuda.h>

struct plugin_device {
    CUdevice id;
    CUcontext context;
    CUstream streams[STREAM_COUNT];
    struct cublasContext *blas[STREAM_COUNT]; /* one each, for its workspace; made at the first multiply */
};

/* A rank may drive several devices, so each call first makes its own the current one. */
static inline plugin_device *current(plugin_device *device)
{
    cuCtxSetCurrent(device->context);
    return device;
}

/* multiply.c */
martlet_status cuda_multiply(plugin_device *device, stream_id stream, const plugin_multiply *multiply);
void cuda_forget_multiplies(plugin_device *device);

#endif
