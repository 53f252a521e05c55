/* Settles a predicted Linpack test as the real planner would: the grid, the seats, the shares, N and NB. */
#ifndef MARTLET_PREDICT_LINPACK_PLAN_H
#define MARTLET_PREDICT_LINPACK_PLAN_H

#include "linpack/job.h"
#include "linpack/model/costs.h"
#include "predict/cluster.h"

/* Made once, and shared by all ranks. It must stay at its address. */
typedef struct {
    model_cluster cluster;
    lu_test test;
    bool is_resident;
    lu_costs costs[MACHINE_MOST_KINDS];
    rank_speed *speeds; /* by seat */
    int *seat_of_rank;
    double *lines; /* the speeds of the grid's rows, and then of its columns */
    bool is_weighted;
    lu_shares shares;
} linpack_plan;

/* It must be closed even on failure. */
martlet_status linpack_plan_open(const predict_request *request, const linpack_question *question, linpack_plan *plan);
void linpack_plan_close(linpack_plan *plan);

static inline const lu_costs *linpack_plan_costs(const linpack_plan *plan, int rank)
{
    return &plan->costs[plan->cluster.kind_of_rank[rank]];
}

/* For each panel, the time of the longest of the ranks' updates. */
martlet_status linpack_plan_loads(const linpack_plan *plan, double *seconds);

#endif
