#include "linpack/cpu/probe.h"

#include "linpack/update_probe.h"
#include "node/peak.h"

#include <math.h>
#include <omp.h>

enum { PROBE_NB = 240, ORDER_FOR_ONE_THREAD = 1200, LARGEST_ORDER = 2880 };

/* The built-in kernel keeps its rate better as the updates shrink, so a BLAS must win clearly. */
static const double blas_margin = 1.03;

/* Gives each thread the same work, as far as 66 MB, or half of the rank's memory, allows. */
static int64_t probe_order(const compute_node *node, const probe_request *request)
{
    double room = fmin(node->shared_memory.bytes / node->description.ranks_on_node, node->private_memory.bytes);
    double order = fmin(ORDER_FOR_ONE_THREAD * sqrt(node->description.cores), sqrt(room / 2 / sizeof(double)));
    if (request->largest_n > 0)
        order = fmin(order, (double)request->largest_n);
    return clamp64((int64_t)order / PROBE_NB * PROBE_NB, 2 * (int64_t)PROBE_NB, LARGEST_ORDER);
}

/* OpenBLAS maps 128 MiB for each thread that calls it, beside malloc's 64, and tries for ever if it cannot. */
static martlet_status check_blas_can_serve(const compute_node *node)
{
    const double caller_bytes = 192 << 20;
    int threads = node->description.threads;
    if (threads > linked_blas_most_callers())
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the linked BLAS was built for %ld threads at most",
                            linked_blas_most_callers());
    if ((threads + 1) * caller_bytes > node->private_memory.bytes)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "ulimit -v leaves too little for the BLAS; try --update builtin");
    return MARTLET_OK;
}

martlet_status cpu_probe(const compute_node *node, const probe_request *request, cpu_rates *rates)
{
    cpu_update_kind wanted = request->update;
    martlet_status blas_status = check_blas_can_serve(node);
    if (wanted == UPDATE_KINDS && (node->description.isa_forced || blas_status != MARTLET_OK))
        wanted = UPDATE_BUILTIN;
    *rates = (cpu_rates){0};
    double start = omp_get_wtime();
    martlet_status status = wanted == UPDATE_BLAS ? blas_status : MARTLET_OK;
    for (cpu_update_kind kind = 0; kind < UPDATE_KINDS; kind++) {
        /* The peak is sampled between the trials too, so that one disturbed moment cannot lower it. */
        node_start_together(node);
        rates->peak = fmax(rates->peak,
                           cpu_measure_peak(node->cpu, cpu_update_format(node->description.isa, request->precision)));
        if (status == MARTLET_OK && (wanted == UPDATE_KINDS || wanted == kind))
            status = probe_update(lu_cpu_backend(node->cpu, kind, request->precision), probe_order(node, request),
                                  PROBE_NB, &rates->update[kind]);
    }
    bool blas_wins = rates->update[UPDATE_BLAS] > blas_margin * rates->update[UPDATE_BUILTIN];
    rates->chosen = blas_wins ? UPDATE_BLAS : UPDATE_BUILTIN;
    rates->seconds = omp_get_wtime() - start;
    return status;
}
