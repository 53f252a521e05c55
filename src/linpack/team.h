/* A job's ranks, made ready for Linpack: opened, measured and weighed against each other. All calls are collective. */
#ifndef MARTLET_LINPACK_TEAM_H
#define MARTLET_LINPACK_TEAM_H

#include "linpack/engine.h"
#include "linpack/plan.h"

/* It must stay at its address. */
typedef struct {
    compute_node node;
    lu_engine engine;
    lu_job job;
    lu_placement wanted;
    bool is_weighed; /* so that ranks of unequal speed get unequal shares */
    bool is_steady;
} lu_team;

/* It must be closed even on failure. A team that is never measured has equal ranks, and runs on their CPUs' kernels. */
martlet_status team_open(MPI_Comm world, const engine_request *request, lu_team *team);
void team_close(lu_team *team);

/* Probes the processors, and then starts the team. */
martlet_status team_measure(lu_team *team, probe_request request, lu_placement wanted);

/* Sets the job's backend for a precision. */
martlet_status team_start(lu_team *team, lu_precision precision);

/* Gives the ranks equal shares from now on, if any of them asks for that. */
void team_keep_equal(lu_team *team, bool is_asked);

/* Fills in what the suite leaves open. A resident matrix that would not fit is streamed instead. */
martlet_status team_plan(lu_team *team, memory_budget budget, lu_suite *suite);

#endif
