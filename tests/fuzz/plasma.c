#include "fuzz/plasma.h"

#include "fuzz/harness.h"
#include "node/launcher.h"
#include "pic/cpu/cpu_kernels.h"

#include <stdlib.h>

static const double memory_bytes = 6e6;
static compute_node node;

static void close_node(void)
{
    node_close(&node);
    MPI_Finalize();
}

static void open_node(void)
{
    REQUIRE(launcher_start_mpi() == MARTLET_OK && node_open(MPI_COMM_SELF, 1, &node) == MARTLET_OK);
    node.shared_memory.bytes = memory_bytes;
    atexit(close_node);
}

martlet_status plasma_open(const char *text, small_plasma *plasma)
{
    if (!node.cpu)
        open_node();
    *plasma = (small_plasma){{"deck.lua", text}};
    MARTLET_TRY(deck_open(&plasma->source, &plasma->deck));
    plasma->plan = (pic_plan){MPI_COMM_SELF, plasma->deck, {node.cpu, &pic_cpu_kernels}};
    MARTLET_TRY(pic_plan_create(&plasma->plan, &node));
    return simulation_open(&plasma->plan, &plasma->simulation);
}

void plasma_close(small_plasma *plasma)
{
    simulation_close(&plasma->simulation);
    pic_plan_destroy(&plasma->plan);
    deck_close(plasma->deck);
}

static martlet_status take_row(void *context, const pic_row *row)
{
    (void)context;
    REQUIRE(row->particles >= 0);
    return MARTLET_OK;
}

void plasma_step(small_plasma *plasma)
{
    plasma->deck->time.steps = min64(plasma->deck->time.steps, plasma->simulation.step + 2);
    pic_result result;
    martlet_status status = simulation_run(&plasma->simulation, (pic_output){take_row}, (run_observer){0}, &result);
    REQUIRE(status == MARTLET_OK || *martlet_message());
}
