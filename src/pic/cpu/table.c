/* The CPU's kernel table. */
#include "pic/cpu/cpu_kernels.h"
#include "pic/cpu/state.h"

static void take_seconds(pic_state *state, double *seconds)
{
    cpu_take_seconds(state, seconds, cpu_device_options(state->device)->threads);
}

const pic_kernels pic_cpu_kernels = {
    .state_bytes = cpu_state_bytes,
    .create_state = cpu_state_create,
    .destroy_state = cpu_state_destroy,
    .run_pass = cpu_run_pass,
    .pack = cpu_pack,
    .outgoing_bytes = cpu_outgoing_bytes,
    .incoming_bytes = cpu_incoming_bytes,
    .accept = cpu_accept,
    .read_measures = cpu_read_measures,
    .read_particles = cpu_read_particles,
    .take_seconds = take_seconds,
    .save_tile = cpu_save_tile,
    .restore_tile = cpu_restore_tile,
    .follow_domain = cpu_follow_domain,
};
