/* The system's recipe runs on the host, so its cores load a resident matrix, and multiply by the system. */
#include "linpack/cpu/cpu_kernels.h"
#include "linpack/gpu/resident_matrix.h"
#include "node/cpu_device.h"

enum { PATCH = 64 };

typedef struct {
    lu_matrix *matrix;
    const lu_system *system;
    range rows, columns;
    device_buffer x, sums;
} system_job;

static void fill_band(const void *arguments, const cpu_piece *piece)
{
    const system_job *job = arguments;
    const lu_layout *layout = &job->matrix->layout;
    int64_t first = piece->index * PATCH;
    range rows = {job->rows.begin + first, min64(job->rows.begin + first + PATCH, job->rows.end)};
    int64_t pitch = range_size(job->columns);
    if (layout->element_bytes == sizeof(double)) {
        layout_fill(layout, job->system, rows, job->columns, (double *)job->matrix->band.host + first * pitch, pitch);
        return;
    }
    double patch[PATCH][PATCH];
    for (int64_t begin = 0; begin < pitch; begin += PATCH) {
        range columns = {job->columns.begin + begin, min64(job->columns.begin + begin + PATCH, job->columns.end)};
        float *out = (float *)job->matrix->band.host + first * pitch + begin;
        layout_fill(layout, job->system, rows, columns, patch[0], PATCH);
        for (int64_t i = 0; i < range_size(rows); i++)
            for (int64_t j = 0; j < range_size(columns); j++)
                out[i * pitch + j] = (float)patch[i][j];
    }
}

static void load_bands(void *context)
{
    system_job job = *(system_job *)context;
    lu_matrix *matrix = job.matrix;
    int64_t bytes = matrix->layout.element_bytes;
    for (int64_t block = 0; block < layout_local_blocks(&matrix->layout); block++) {
        job.columns = layout_block_columns(&matrix->layout, block);
        for (int64_t row = 0; row < matrix->rows; row += BAND_ROWS) {
            job.rows = (range){row, min64(row + BAND_ROWS, matrix->rows)};
            cpu_job fill = {fill_band, CPU_ARGUMENTS(job), .pieces = ceil_div(range_size(job.rows), PATCH)};
            device_wait(matrix->cpu, cpu_submit(matrix->cpu, fill, (device_order){0}));
            gpu_block to = resident_block(matrix, row, block);
            int64_t row_bytes = range_size(job.columns) * bytes;
            accelerator_copy_in(matrix->program.device, STREAM_IN,
                                (plugin_copy){matrix->band.host, to.memory, to.view.offset * bytes, row_bytes,
                                              range_size(job.rows), row_bytes, matrix->pitch * bytes});
            accelerator_finish(matrix->program.device, STREAM_IN);
        }
    }
}

static device_event run_on_host(system_job job, void (*task)(void *context), device_order order)
{
    accelerator_finish(job.matrix->program.device, resident_begin(job.matrix, order).stream);
    job.matrix->cpu->ops->drive(job.matrix->cpu, task, &job);
    return 0;
}

device_event resident_load(lu_matrix *matrix, const lu_system *system, device_order order)
{
    return run_on_host((system_job){matrix, system}, load_bands, order);
}

static void sum_rows(void *context)
{
    const system_job *job = context;
    compute_device *cpu = job->matrix->cpu;
    device_wait(cpu, cpu_sum_rows(cpu, &job->matrix->layout, job->system, job->x, job->sums, (device_order){0}));
}

device_event resident_sum_rows(lu_matrix *matrix, const lu_system *system, device_buffer x, device_buffer sums,
                               device_order order)
{
    return run_on_host((system_job){matrix, system, .x = x, .sums = sums}, sum_rows, order);
}
