/* The product with the system. A recipe is made afresh a patch at a time, which is faster than reading a copy. */
#include "linpack/cpu/cpu_kernels.h"
#include "linpack/cpu/sum_kernel.h"
#include "node/cpu_device.h"

#include <string.h>

enum { MOST_STORED_ROWS = 2048 };

typedef struct {
    const lu_layout *layout;
    const sum_kernel *kernel;
    lu_system system;
    const double *x;
    lu_row_sums *sums;
} sums_job;

static void add_block(const sums_job *job, range rows, int64_t block, sum_patch *patch)
{
    range columns = layout_block_columns(job->layout, block);
    for (int64_t j = 0; j < range_size(columns); j += SUM_PATCH) {
        range part = {columns.begin + j, min64(columns.begin + j + SUM_PATCH, columns.end)};
        int64_t padded = round_up(range_size(part), SUM_PARTS);
        if (padded > range_size(part))
            memset(patch->a, 0, range_size(rows) * sizeof patch->a[0]);
        layout_fill(job->layout, &job->system, rows, part, patch->a[0], SUM_PATCH);
        if (part.begin == job->system.n) {
            for (int64_t i = 0; i < range_size(rows); i++)
                job->sums[rows.begin + i].b = patch->a[i][0];
            return;
        }
        memcpy(patch->x, job->x + block * layout_block_pitch(job->layout) + j, padded * sizeof(double));
        job->kernel->add_patch(patch, range_size(rows), padded);
    }
}

static void sum_some_rows(const void *arguments, const cpu_piece *piece)
{
    const sums_job *job = arguments;
    range rows = {piece->index * SUM_PATCH,
                  min64((piece->index + 1) * SUM_PATCH, axis_local_length(&job->layout->rows))};
    sum_patch patch = {0};
    memset(job->sums + rows.begin, 0, range_size(rows) * sizeof *job->sums);
    for (int64_t block = 0; block < layout_local_blocks(job->layout); block++)
        add_block(job, rows, block, &patch);
    for (int64_t i = 0; i < range_size(rows); i++) {
        for (int part = 0; part < SUM_PARTS; part++) {
            job->sums[rows.begin + i].product += patch.products[i][part];
            job->sums[rows.begin + i].magnitude += patch.magnitudes[i][part];
        }
    }
}

/* x is padded, so it is taken a block at a time. */
static void add_part(const sums_job *job, const system_part *part, range rows, double *products, double *magnitudes)
{
    int64_t nb = job->layout->columns.block_size;
    for (int64_t j = part->columns.begin, count = 0; j < part->columns.end; j += count) {
        count = min64(nb - j % nb, part->columns.end - j);
        job->kernel->add_columns(
            part->values + (rows.begin - part->rows.begin) + (j - part->columns.begin) * part->leading, part->leading,
            range_size(rows), count, job->x + j / nb * layout_block_pitch(job->layout) + j % nb, products, magnitudes);
    }
}

static void sum_stored_rows(const void *arguments, const cpu_piece *piece)
{
    const sums_job *job = arguments;
    range rows = range_part((range){0, axis_local_length(&job->layout->rows)}, piece->index, piece->count);
    double products[MOST_STORED_ROWS] = {0};
    double magnitudes[MOST_STORED_ROWS] = {0};
    memset(job->sums + rows.begin, 0, range_size(rows) * sizeof *job->sums);
    for (const system_part *part = job->system.parts; part < job->system.parts + job->system.part_count; part++) {
        range shared = range_overlap(rows, part->rows);
        bool is_b = part->columns.begin == job->system.n;
        for (int64_t i = shared.begin; is_b && i < shared.end; i++)
            job->sums[i].b = part->values[i - part->rows.begin];
        if (!is_b && range_size(shared) > 0)
            add_part(job, part, shared, products + (shared.begin - rows.begin),
                     magnitudes + (shared.begin - rows.begin));
    }
    for (int64_t i = rows.begin; i < rows.end; i++) {
        job->sums[i].product = products[i - rows.begin];
        job->sums[i].magnitude = magnitudes[i - rows.begin];
    }
}

device_event cpu_sum_rows(compute_device *cpu, const lu_layout *layout, const lu_system *system, device_buffer x,
                          device_buffer sums, device_order order)
{
    static const sum_kernel *const kernels[ISA_COUNT] = {ISA_VARIANTS(lu_sum_kernel)};
    sums_job job = {layout, kernels[cpu_device_options(cpu)->isa], *system, x.host, sums.host};
    int64_t rows = axis_local_length(&layout->rows);
    if (!system->parts)
        return cpu_submit(cpu, (cpu_job){sum_some_rows, CPU_ARGUMENTS(job), .pieces = ceil_div(rows, SUM_PATCH)},
                          order);
    int64_t pieces =
        min64(round_up(ceil_div(rows, MOST_STORED_ROWS), cpu_device_options(cpu)->threads), ceil_div(rows, SUM_PATCH));
    return cpu_submit(cpu, (cpu_job){sum_stored_rows, CPU_ARGUMENTS(job), .pieces = pieces}, order);
}
