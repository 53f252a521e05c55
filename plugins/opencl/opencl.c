/* The OpenCL plug-in. Devices are numbered through all platforms. */
#include "opencl.h"

#include "base/arith.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64, MOST_KERNELS = 64, PCI_BUS_INFO_KHR = 0x410F };

extern const char opencl_dialect[];

typedef struct {
    cl_program handle;
    cl_uint kernel_count;
    cl_kernel kernels[MOST_KERNELS];
} opencl_program;

martlet_status opencl_status(cl_int code, const char *doing)
{
    if (code == CL_SUCCESS)
        return MARTLET_OK;
    bool is_full = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES;
    return MARTLET_FAIL(MARTLET_FAILED, "could not %s: OpenCL error %d%s", doing, code,
                        is_full ? ", out of device memory" : "");
}

static int list_devices(cl_device_id ids[MOST_DEVICES])
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    int total = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return 0;
    for (int i = 0; i < min64(platform_count, MOST_PLATFORMS) && total < MOST_DEVICES; i++) {
        cl_uint found = 0;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST_DEVICES - total, ids + total, &found) == CL_SUCCESS)
            total = (int)min64(total + found, MOST_DEVICES);
    }
    return total;
}

static martlet_status count(int *devices)
{
    cl_device_id ids[MOST_DEVICES];
    *devices = list_devices(ids);
    return MARTLET_OK;
}

static cl_device_id device_at(int index)
{
    cl_device_id ids[MOST_DEVICES];
    return index < list_devices(ids) ? ids[index] : NULL;
}

/* For properties of 64 bits. 0 if the device has no such property. */
static cl_ulong property(cl_device_id id, cl_device_info which)
{
    cl_ulong value = 0;
    clGetDeviceInfo(id, which, sizeof value, &value, NULL);
    return value;
}

static martlet_status describe(int index, plugin_device_info *info)
{
    cl_device_id id = device_at(index);
    char name[1024];
    MARTLET_TRY(opencl_status(clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name, name, NULL), "name the device"));
    *info = (plugin_device_info){
        .memory = (double)property(id, CL_DEVICE_GLOBAL_MEM_SIZE),
        .largest_allocation = (double)property(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .has_fp64 = property(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
        .is_host = property(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU,
    };
    snprintf(info->name, sizeof info->name, "%.95s", name);
    cl_uint pci[4];
    if (!info->is_host && clGetDeviceInfo(id, PCI_BUS_INFO_KHR, sizeof pci, pci, NULL) == CL_SUCCESS)
        snprintf(info->bus_id, sizeof info->bus_id, "%04x:%02x:%02x.%x", pci[0] & 0xFFFF, pci[1] & 0xFF, pci[2] & 0xFF,
                 pci[3] & 0xF);
    return MARTLET_OK;
}

static martlet_status open_device(int index, plugin_device **opened)
{
    MARTLET_TRY(MEMORY_NEW(*opened, 1));
    plugin_device *device = *opened;
    cl_int code = CL_SUCCESS;
    device->id = device_at(index);
    device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &code);
    for (int i = 0; code == CL_SUCCESS && i < STREAM_COUNT; i++)
        device->streams[i] = clCreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, &code);
    return opencl_status(code, "open it");
}

static void close_device(plugin_device *device)
{
    for (int i = 0; i < STREAM_COUNT && device->streams[i]; i++) {
        clFinish(device->streams[i]);
        clReleaseCommandQueue(device->streams[i]);
    }
    opencl_forget_multiplies();
    if (device->context)
        clReleaseContext(device->context);
    free(device);
}

/* Some drivers allocate only at the first use, so the zeroing is waited for. */
static martlet_status allocate(plugin_device *device, int64_t bytes, void **memory)
{
    const cl_ulong zero = 0;
    cl_int code = CL_SUCCESS;
    bytes = round_up(bytes, sizeof zero);
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    MARTLET_TRY(opencl_status(code, "create a buffer"));
    code = clEnqueueFillBuffer(device->streams[STREAM_IN], buffer, &zero, sizeof zero, 0, bytes, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code = clFinish(device->streams[STREAM_IN]);
    if (code == CL_SUCCESS)
        *memory = buffer;
    else
        clReleaseMemObject(buffer);
    return opencl_status(code, "fill a buffer");
}

static void release(plugin_device *device, void *memory)
{
    (void)device;
    clReleaseMemObject(memory);
}

static void release_program(plugin_device *device, void *handle)
{
    (void)device;
    opencl_program *program = handle;
    for (cl_uint i = 0; i < program->kernel_count; i++)
        clReleaseKernel(program->kernels[i]);
    if (program->handle)
        clReleaseProgram(program->handle);
    free(program);
}

static martlet_status build(plugin_device *device, const char *source, opencl_program *program)
{
    cl_int code = CL_SUCCESS;
    program->handle =
        clCreateProgramWithSource(device->context, 2, (const char *[]){opencl_dialect, source}, NULL, &code);
    MARTLET_TRY(opencl_status(code, "create a program"));
    if (clBuildProgram(program->handle, 1, &device->id, "", NULL, NULL) != CL_SUCCESS) {
        char log[1 << 16] = "";
        clGetProgramBuildInfo(program->handle, device->id, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        return MARTLET_FAIL(MARTLET_FAILED, "could not compile its kernels: %.800s", log);
    }
    code = clCreateKernelsInProgram(program->handle, MOST_KERNELS, program->kernels, &program->kernel_count);
    if (code != CL_SUCCESS)
        program->kernel_count = 0;
    return opencl_status(code, "create its kernels");
}

static martlet_status compile(plugin_device *device, const char *source, void **handle)
{
    opencl_program *program = NULL;
    MARTLET_TRY(MEMORY_NEW(program, 1));
    martlet_status status = build(device, source, program);
    if (status == MARTLET_OK)
        *handle = program;
    else
        release_program(device, program);
    return status;
}

static martlet_status find_kernel(plugin_device *device, void *handle, const char *name, void **kernel)
{
    (void)device;
    const opencl_program *program = handle;
    for (cl_uint i = 0; i < program->kernel_count; i++) {
        char own[128] = "";
        *kernel = program->kernels[i];
        clGetKernelInfo(*kernel, CL_KERNEL_FUNCTION_NAME, sizeof own, own, NULL);
        if (strcmp(own, name) == 0)
            return MARTLET_OK;
    }
    return MARTLET_FAIL(MARTLET_FAILED, "there is no such kernel");
}

static martlet_status copy_runs(plugin_device *device, stream_id stream, const plugin_copy *copy, bool to_device)
{
    const size_t in_buffer[] = {copy->offset % copy->device_pitch, copy->offset / copy->device_pitch, 0};
    const size_t in_host[] = {0, 0, 0};
    const size_t region[] = {copy->bytes, copy->count, 1};
    cl_command_queue queue = device->streams[stream];
    cl_int code = CL_SUCCESS;
    if (copy->count == 1 && to_device)
        code = clEnqueueWriteBuffer(queue, copy->memory, false, copy->offset, copy->bytes, copy->host, 0, NULL, NULL);
    else if (copy->count == 1)
        code = clEnqueueReadBuffer(queue, copy->memory, false, copy->offset, copy->bytes, copy->host, 0, NULL, NULL);
    else if (to_device)
        code = clEnqueueWriteBufferRect(queue, copy->memory, false, in_buffer, in_host, region, copy->device_pitch, 0,
                                        copy->host_pitch, 0, copy->host, 0, NULL, NULL);
    else
        code = clEnqueueReadBufferRect(queue, copy->memory, false, in_buffer, in_host, region, copy->device_pitch, 0,
                                       copy->host_pitch, 0, copy->host, 0, NULL, NULL);
    return opencl_status(code, "copy");
}

static martlet_status launch_kernel(plugin_device *device, stream_id stream, const plugin_launch *launch)
{
    cl_int code = clSetKernelArg(launch->kernel, launch->buffer_count, launch->parameter_bytes, launch->parameters);
    for (int i = 0; code == CL_SUCCESS && i < launch->buffer_count; i++)
        code = clSetKernelArg(launch->kernel, i, sizeof(cl_mem), &launch->buffers[i]);
    size_t group = launch->group_size;
    size_t items = round_up(launch->items, launch->group_size);
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(device->streams[stream], launch->kernel, 1, NULL, &items, &group, 0, NULL, NULL);
    return opencl_status(code, "launch a kernel");
}

static martlet_status make_mark(plugin_device *device, stream_id stream, void **mark)
{
    cl_event event = NULL;
    MARTLET_TRY(opencl_status(clEnqueueMarkerWithWaitList(device->streams[stream], 0, NULL, &event), "mark a queue"));
    *mark = event;
    return opencl_status(clFlush(device->streams[stream]), "start a queue");
}

static martlet_status wait_for_mark(plugin_device *device, stream_id stream, void *mark)
{
    cl_event event = mark;
    return opencl_status(clEnqueueBarrierWithWaitList(device->streams[stream], 1, &event, NULL), "order two queues");
}

static martlet_status poll_mark(plugin_device *device, void *mark, bool *reached)
{
    (void)device;
    cl_int state = CL_QUEUED;
    cl_int code = clGetEventInfo(mark, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    *reached = state == CL_COMPLETE;
    return opencl_status(state < 0 ? state : code, "finish its work");
}

static double seconds_between(plugin_device *device, void *earlier, void *later)
{
    (void)device;
    cl_ulong from = 0;
    cl_ulong to = 0;
    clGetEventProfilingInfo(earlier, CL_PROFILING_COMMAND_END, sizeof from, &from, NULL);
    clGetEventProfilingInfo(later, CL_PROFILING_COMMAND_END, sizeof to, &to, NULL);
    return from > 0 && to > from ? 1e-9 * (double)(to - from) : 0;
}

static void release_mark(plugin_device *device, void *mark)
{
    (void)device;
    clReleaseEvent(mark);
}

const plugin_table martlet_plugin = {
    .abi = PLUGIN_ABI,
    .count = count,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .allocate = allocate,
    .release = release,
    .compile = compile,
    .find_kernel = find_kernel,
    .release_program = release_program,
    .copy = copy_runs,
    .launch = launch_kernel,
    .multiply = opencl_multiply,
    .mark = make_mark,
    .wait = wait_for_mark,
    .poll = poll_mark,
    .seconds_between = seconds_between,
    .release_mark = release_mark,
};
