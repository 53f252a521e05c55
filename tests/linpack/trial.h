/* One solve, set up in any way that the tests vary, with its answer gathered on every rank of the job. */
#ifndef MARTLET_TESTS_TRIAL_H
#define MARTLET_TESTS_TRIAL_H

#include "linpack/account.h"
#include "linpack/cpu/cpu_kernels.h"
#include "linpack/delaying_device.h"
#include "node/accelerator_set.h"
#include "node/isa.h"
#include "support/mpi_test.h"

enum { TRIAL_LARGEST_N = 2000 };

/* From `isa` on, ranks may differ. */
typedef struct {
    lu_system system;
    int64_t nb;
    grid_shape grid;
    isa_id isa;
    int threads;
    cpu_update_kind update;
    uint64_t delay_seed; /* 0 for no delaying device */
    kernel_call careless;
    lu_precision precision; /* the same on all */
    accelerator_set accelerators;
    bool is_resident; /* on the first of them */
    bool without_cpu, has_feeder;
} trial;

typedef struct {
    lu_accuracy accuracy;
    lu_refinement refinement;
    lu_account account;
    double x[TRIAL_LARGEST_N];
} trial_answer;

/* Collective over the whole job. */
trial_answer trial_solve(const trial *setup);

/* Adds a device to a set, with no more memory than this. */
void trial_open_accelerator(const char *plugin, int index, double memory, accelerator_set *set);

#endif
