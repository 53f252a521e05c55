#include "linpack/trial.h"

#include "linpack/gpu/hybrid.h"
#include "linpack/gpu/resident.h"
#include "node/cpu_device.h"

static void solve_on(const trial *setup, const lu_grid *grid, lu_backend backend, trial_answer *answer)
{
    lu_solver *lu = NULL;
    assert_ok(lu_solver_create(&(lu_problem){setup->system, setup->nb, grid, backend}, &lu));
    assert_true(lu_solve(lu) >= 0);
    answer->account = account_for(grid->all, (lu_rates){1, 1, 1}, lu_tally_of(lu), 1);
    answer->refinement = lu_refinement_of(lu);
    answer->accuracy = lu_check(lu);
    lu_layout layout = grid_layout(grid->shape, grid->seat, setup->system.n, setup->nb, setup->precision);
    for (int64_t block = 0; layout.rows.rank == 0 && block < layout_panels(&layout); block++) {
        range span = axis_span(&layout.columns, block);
        if (axis_owns(&layout.columns, block))
            memcpy(answer->x + span.begin, lu_solution(lu, block), range_size(span) * sizeof(double));
    }
    MPI_Allreduce(MPI_IN_PLACE, answer->x, (int)setup->system.n, MPI_DOUBLE, MPI_SUM, grid->all);
    lu_solver_destroy(lu);
}

/* Says that all are equally fast, so that each gets work. */
static lu_backend backend_over(lu_backend cpu, const trial *setup)
{
    const double rate = 1e9;
    if (setup->accelerators.count == 0)
        return setup->delay_seed ? delaying_backend_create(cpu, setup->delay_seed, setup->careless) : cpu;
    hybrid_options options = {
        cpu, setup->accelerators, {setup->without_cpu ? 0 : rate, rate, rate, rate}, setup->has_feeder, MPI_Wtime};
    lu_backend backend;
    assert_ok(setup->is_resident ? resident_create(cpu.device, setup->accelerators.members[0], cpu.precision, &backend)
                                 : hybrid_create(&options, &backend));
    return backend;
}

trial_answer trial_solve(const trial *setup)
{
    /* The cache is tiny so that even these small updates are cut into many pieces. */
    cpu_options options = {.isa = setup->isa, .threads = setup->threads, .cache_bytes = 32 << 10};
    compute_device *device = NULL;
    assert_ok(cpu_device_create(&options, &device));
    lu_backend cpu = lu_cpu_backend(device, setup->update, setup->precision);
    lu_backend backend = backend_over(cpu, setup);
    lu_grid grid = grid_create(MPI_COMM_WORLD, setup->grid, comm_rank(MPI_COMM_WORLD));

    trial_answer answer = {0};
    if (grid.all != MPI_COMM_NULL)
        solve_on(setup, &grid, backend, &answer);
    message_rest(MPI_COMM_WORLD);
    MPI_Bcast(&answer, sizeof answer, MPI_BYTE, 0, MPI_COMM_WORLD);

    grid_destroy(&grid);
    if (backend.device != cpu.device)
        backend.device->ops->destroy(backend.device);
    cpu.device->ops->destroy(cpu.device);
    return answer;
}

static void fail_with_message(void)
{
    fail_msg("%s", martlet_message());
}

void trial_open_accelerator(const char *plugin, int index, double memory, accelerator_set *set)
{
    accelerator_census census = {0};
    assert_ok(accelerator_find(plugin, index, &census));
    census.devices[0].info.memory = memory;
    assert_ok(accelerator_open(census.devices, fail_with_message, &set->members[set->count++]));
}
