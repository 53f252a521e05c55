#include "energy/job_meter.h"

#include "base/host_clock.h"
#include "node/cgroup.h"
#include "node/message.h"

martlet_status job_meter_open(MPI_Comm world, const machine_file *machine, job_meter *job)
{
    *job = (job_meter){.world = world, .machine = machine};
    MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &job->neighbours);
    int is_reader = comm_rank(job->neighbours) == 0;
    MPI_Scan(&is_reader, &job->node, 1, MPI_INT, MPI_SUM, world);
    job->node--;
    return message_agree(world, is_reader ? meter_open(sysfs_root(), (meter_sink){0}, &job->meter) : MARTLET_OK);
}

void job_meter_close(job_meter *job)
{
    meter_close(job->meter);
    MPI_Comm_free(&job->neighbours);
}

static void on_phase(void *context, run_phase phase)
{
    job_meter *job = context;
    if (phase == PHASE_TIMED || phase == PHASE_CHECK)
        job->cpu_seconds = clock_seconds(CLOCK_PROCESS_CPUTIME_ID) - (phase == PHASE_CHECK ? job->cpu_seconds : 0);
    if (job->meter && phase == PHASE_TIMED)
        meter_mark(job->meter, &job->mark);
    if (job->meter && phase == PHASE_CHECK)
        meter_read_since(job->meter, &job->mark, &job->reading);
    observe_phase(&job->inner, phase);
}

static void on_progress(void *context, double done, double total, double seconds)
{
    observe_progress(&((job_meter *)context)->inner, done, total, seconds);
}

run_observer job_meter_observer(job_meter *job, run_observer inner)
{
    job->inner = inner;
    job->cpu_seconds = 0;
    job->reading.nodes = 0;
    return (run_observer){on_phase, on_progress, job};
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the signature */
static void add_readings(void *more, void *sum, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        reading_add((energy_reading *)sum + i, (energy_reading *)more + i);
}

void job_meter_total(job_meter *job, double seconds, energy_reading *total)
{
    node_activity activity = {job->node};
    MPI_Reduce(&job->cpu_seconds, &activity.cpu_seconds, 1, MPI_DOUBLE, MPI_SUM, 0, job->neighbours);
    if (job->reading.nodes > 0) {
        modelled_fill(job->machine, activity, &job->reading);
        reading_rescale(&job->reading, seconds);
    }
    MPI_Datatype type;
    MPI_Op add;
    MPI_Type_contiguous(sizeof *total, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    MPI_Op_create(add_readings, true, &add);
    MPI_Reduce(&job->reading, total, 1, type, add, 0, job->world);
    MPI_Op_free(&add);
    MPI_Type_free(&type);
}
