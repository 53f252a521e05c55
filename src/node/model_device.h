/*
 * A device that holds no data and only advances a simulated clock. Its queue has the CPU device's rules. Work is a
 * fluid: the host drains the first job that is ready, and the accelerators the first that they can help with.
 */
#ifndef MARTLET_NODE_MODEL_DEVICE_H
#define MARTLET_NODE_MODEL_DEVICE_H

#include "node/device.h"

/* What all ranks have done towards one step of a run, such as a panel. */
typedef struct {
    double finished;                       /* the time at which the last of its jobs did */
    double cpu_joules, accelerator_joules; /* above idle */
} model_step;

typedef struct {
    /* Waits for a message to move, for so many seconds at most. Returns the copying that new ones ask of this rank. */
    double (*idle)(double seconds);
    double threads;
    double host_watts, accelerator_watts; /* what each adds while it is busy */
    bool host_is_accelerator;             /* the matrix lives there */
    model_step *steps;                    /* shared by all ranks */
} model_options;

typedef struct model_job {
    int64_t step;
    double host_seconds;        /* with all threads and no help */
    double accelerator_seconds; /* likewise; 0 if they cannot help */
    double piece_seconds;       /* how long the schedule's thread goes between polls */
    /* If set, the schedule's thread calls this instead, and it says what the work costs. */
    void (*lead)(void *context, int64_t step);
    void *context;
} model_job;

martlet_status model_device_create(const model_options *options, compute_device **device);
device_event model_submit(compute_device *device, model_job job, device_order order);

/* Within `lead`: so many threads do work that would take all of them `seconds`. Idle ones join in. */
void model_crew_work(compute_device *device, double crew, double seconds);
/* Within `lead`: they wait for this long, on top of any time that has passed in MPI. */
void model_crew_wait(compute_device *device, double crew, double seconds);

#endif
