#include "linpack/account.h"

#include <math.h>

/* Each stage bounds the next, so a probe that a later measurement beats was too low, and is raised to it. */
static void raise_earlier(double *rates, int count)
{
    for (int stage = count - 1; stage > 0; stage--)
        rates[stage - 1] = fmax(rates[stage - 1], rates[stage]);
}

lu_account account_for(MPI_Comm grid, lu_rates probed, lu_tally tally, double rate)
{
    double own[] = {probed.peak, probed.kernel, probed.update, tally.update_rate};
    raise_earlier(own, COUNT_OF(own));
    double own_flops = 0;
    lu_account account = {{own[STAGE_PEAK], own[STAGE_KERNEL], own[STAGE_TRANSFER]}};
    for (int kind = 0; kind < PROCESSOR_KINDS; kind++)
        own_flops += account.flops[kind] = tally.flops[kind];
    double at_probed_rate = own_flops / own[STAGE_TRANSFER];
    double seconds[] = {at_probed_rate, tally.update_rate > 0 ? own_flops / tally.update_rate : at_probed_rate};
    MPI_Allreduce(MPI_IN_PLACE, &account, sizeof account / sizeof(double), MPI_DOUBLE, MPI_SUM, grid);
    MPI_Allreduce(MPI_IN_PLACE, seconds, COUNT_OF(seconds), MPI_DOUBLE, MPI_MAX, grid);

    double flops = 0;
    for (int kind = 0; kind < PROCESSOR_KINDS; kind++)
        flops += account.flops[kind];
    account.rates[STAGE_IMBALANCE] = flops / seconds[0];
    account.rates[STAGE_SHRINKING] = flops / seconds[1];
    account.rates[STAGE_OTHER] = rate;
    raise_earlier(account.rates, STAGE_COUNT);
    return account;
}

const char *account_stage_name(account_stage stage)
{
    return (const char *[]){"peak", "kernel", "transfer", "imbalance", "shrinking", "other"}[stage];
}

const char *processor_kind_name(processor_kind kind)
{
    return (const char *[]){"cpu", "cuda", "opencl", "other"}[kind];
}
