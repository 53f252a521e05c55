#include "sim/trial.h"

#include "sim/placement.h"

#include <stdlib.h>

static void (*program)(int rank);

static int run_program(int argc, char **argv, char **environment)
{
    (void)environment;
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    program(rank);
    return MPI_Finalize();
}

sim_result trial_run(sim_trial trial, const char *machine_format, ...)
{
    static machine_file machine;
    char text[2048];
    va_list arguments;
    va_start(arguments, machine_format);
    vsnprintf(text, sizeof text, machine_format, arguments);
    va_end(arguments);
    assert_ok(machine_read(&(script_source){"trial.lua", text}, &machine));
    rank_placement placement = {PLACE_BLOCK, machine.nodes, trial.ranks, trial.ranks_per_node};
    assert_ok(sim_place_ranks(&placement));
    program = trial.program;
    trial.pattern.repeats = max64(trial.pattern.repeats, 1);
    sim_request request = {{machine.network, machine.mpi, trial.model, (int32_t)placement.nodes,
                            (int32_t)placement.ranks, placement.node_of_rank, .no_data = true, 256 << 10,
                            machine.kind_count, machine.kinds},
                           program ? (const char *const[]){"trial", NULL} : NULL,
                           run_program,
                           trial.pattern,
                           trial.observer};
    sim_result result;
    int status = simulation_run_job(&request, &result);
    free(placement.node_of_rank);
    if (status != 0)
        fail_msg("%s, on: %s", martlet_message(), text);
    return result;
}

static void draw_grid(test_random *random, random_shape *shape)
{
    int used = sprintf(shape->keys, "topology = '%s', routing = '%s', dims = {",
                       random_bits(random) % 3 ? "torus" : "mesh", shape->has_fixed_routes ? "default" : "adaptive");
    shape->nodes = 1;
    for (int axis = 0, axes = random_between(random, 1, 6); axis < axes && shape->nodes <= 20; axis++) {
        int size = random_between(random, axis == 0 ? 2 : 1, axes > 3 ? 3 : 7);
        shape->nodes *= size;
        used += sprintf(shape->keys + used, "%d,", size);
    }
    sprintf(shape->keys + used, "}");
}

static void draw_dragonfly(test_random *random, random_shape *shape)
{
    int routers = random_between(random, 1, 4);
    int nodes = random_between(random, 1, 2);
    int links = random_between(random, 1, 3);
    int groups = random_between(random, 2, routers * links + 1);
    const char *detours = random_bits(random) % 2 ? "valiant" : "ugal";
    shape->nodes = groups * routers * nodes;
    sprintf(shape->keys,
            "topology = 'dragonfly', routing = '%s', groups = %d, routers_per_group = %d, nodes_per_router = %d, "
            "global_links = %d",
            shape->has_fixed_routes ? "minimal" : detours, groups, routers, nodes, links);
}

random_shape trial_random_shape(test_random *random)
{
    random_shape shape = {.has_fixed_routes = random_bits(random) % 2};
    int kind = random_between(random, 0, 3);
    if (kind < 2) {
        draw_grid(random, &shape);
    } else if (kind == 2) {
        draw_dragonfly(random, &shape);
    } else {
        int radix = random_between(random, 4, 12);
        shape.nodes = random_between(random, 2, 70);
        sprintf(shape.keys, "topology = 'fat-tree', routing = '%s', radix = %d, taper = %g",
                shape.has_fixed_routes ? "default" : "adaptive", radix, 1 + 2 * random_unit(random));
    }
    return shape;
}
