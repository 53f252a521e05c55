/* What the OpenCL plug-in's files share. */
#ifndef MARTLET_PLUGINS_OPENCL_H
#define MARTLET_PLUGINS_OPENCL_H

#include "node/plugin.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

struct plugin_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue streams[STREAM_COUNT];
};

martlet_status opencl_status(cl_int code, const char *doing);

/* multiply.c */
martlet_status opencl_multiply(plugin_device *device, stream_id stream, const plugin_multiply *multiply);
void opencl_forget_multiplies(void);

#endif
