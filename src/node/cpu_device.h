/*
 * The rank's own cores as a device. An OpenMP team runs the queued jobs piece by piece, and the schedule's thread takes
 * a piece whenever it waits. OpenMP's tasks cannot do this: a thread that waits for one cannot also poll MPI.
 */
#ifndef MARTLET_NODE_CPU_DEVICE_H
#define MARTLET_NODE_CPU_DEVICE_H

#include "node/crew.h"
#include "node/device.h"
#include "node/isa.h"

typedef struct {
    isa_id isa;
    int threads;
    int64_t cache_bytes; /* of level 2, for one core */
    /* Called by each thread of the team before it works. May be NULL. */
    void (*bind_thread)(const void *context, int thread);
    const void *bind_context;
} cpu_options;

martlet_status cpu_device_create(const cpu_options *options, compute_device **device);
const cpu_options *cpu_device_options(const compute_device *device);

/* For threads that are another program's: from now on, each drive leaves them as it found them. */
void cpu_device_become_guest(compute_device *device);

typedef struct {
    int64_t index, count;
    int thread;
    cpu_crew *crew; /* of a led job */
} cpu_piece;

enum { CPU_JOB_ARGUMENT_BYTES = 192 };

typedef struct {
    void (*run)(const void *arguments, const cpu_piece *piece);
    const void *arguments; /* copied when the job is queued */
    size_t argument_bytes;
    int64_t pieces; /* independent of each other; each thread prefers its own run of them */
    /* A led job is one piece, run by the schedule's thread with a crew. `helpers` threads join it in preference to
       bulk work, and any others that have nothing to do. */
    bool led;
    int helpers;
} cpu_job;

/* Fills in a cpu_job's arguments from a variable. One that is too large does not compile. */
#define CPU_ARGUMENTS(variable) \
    .arguments = &(variable),   \
    .argument_bytes = sizeof(char[sizeof(variable) <= CPU_JOB_ARGUMENT_BYTES ? (int)sizeof(variable) : -1])

device_event cpu_submit(compute_device *device, cpu_job job, device_order order);

#endif
