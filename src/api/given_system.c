#include "api/given_system.h"

#include "api/host.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { PATCH = 64 };

static martlet_share own_share(const martlet_system *system, MPI_Comm comm)
{
    return martlet_layout_share(&system->layout, system->n, comm_rank(comm));
}

static martlet_status check_stored(const martlet_system *system, MPI_Comm comm)
{
    MARTLET_TRY(layout_check(&system->layout));
    grid_shape grid = layout_grid(&system->layout);
    martlet_share share = own_share(system, comm);
    if (grid_includes(grid, comm_size(comm)))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the layout's %d x %d grid needs more ranks than the communicator's %d",
                            grid.p, grid.q, comm_size(comm));
    if (share.rows * share.columns > 0 && !system->a)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the system has neither a nor fill, but this rank holds a part of A");
    if (share.rows > 0 && share.grid_column == system->layout.first_column && !system->b)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the system's b is NULL, but this rank holds a part of it");
    if (share.rows * share.columns > 0 && system->leading != 0 && system->leading < share.rows)
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "the system's leading is %" PRId64 ", but this rank holds %" PRId64 " rows",
                            system->leading, share.rows);
    return MARTLET_OK;
}

static martlet_status check_own(const martlet_system *system, MPI_Comm comm)
{
    if (!system)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the system is NULL");
    if (system->n < 1 || system->n > LU_LARGEST_N)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the system's n is %" PRId64 "; it must be from 1 to %d", system->n,
                            LU_LARGEST_N);
    if (system->fill && (system->a || !system->b))
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "a system with fill takes no a, and needs the whole of b on every rank");
    return system->fill ? MARTLET_OK : check_stored(system, comm);
}

martlet_status given_check(const martlet_system *system, MPI_Comm comm)
{
    MARTLET_TRY(message_agree(comm, check_own(system, comm)));
    martlet_layout layout = system->fill ? (martlet_layout){0} : system->layout;
    const int64_t shared[] = {system->n,           !system->fill,       layout.grid_rows,
                              layout.grid_columns, layout.block_rows,   layout.block_columns,
                              layout.first_row,    layout.first_column, layout.ranks_by_columns};
    return host_require_same(comm, shared, COUNT_OF(shared), "the system's n and layout, and whether it has fill,");
}

/* What one rank holds for another, or for itself. */
typedef struct {
    const index_run *rows, *columns;
    int giver, taker; /* in the job */
    bool is_b;
} system_transfer;

static int transfer_count(const given_system *given)
{
    return given->sides[SIDE_ROWS].count * given->sides[SIDE_COLUMNS].count;
}

static system_transfer transfer_at(const given_system *given, int index)
{
    const renumbering *columns = &given->sides[SIDE_COLUMNS];
    system_transfer transfer = {&given->sides[SIDE_ROWS].runs[index / columns->count],
                                &columns->runs[index % columns->count],
                                .is_b = index % columns->count == columns->count - 1};
    transfer.giver =
        grid_seat_at(layout_grid(&given->system->layout), transfer.rows->given_line, transfer.columns->given_line);
    transfer.taker =
        job_rank_at(given->job, grid_seat_at(given->shape, transfer.rows->solver_line, transfer.columns->solver_line));
    return transfer;
}

static martlet_status plan_transfers(given_system *given)
{
    const martlet_layout *layout = &given->system->layout;
    renumbering *columns = &given->sides[SIDE_COLUMNS];
    MARTLET_TRY(renumbering_create(layout, SIDE_ROWS, given->layout.rows, &given->sides[SIDE_ROWS]));
    MARTLET_TRY(renumbering_create(layout, SIDE_COLUMNS, given->layout.columns, columns));
    columns->runs[columns->count++] =
        (index_run){layout->first_column, axis_owner(&given->layout.columns, layout_panels(&given->layout)),
                    .solver_first = given->system->n, .count = 1};
    int rank = comm_rank(given->job->world);
    for (int i = 0; i < transfer_count(given); i++) {
        system_transfer transfer = transfer_at(given, i);
        given->part_count += transfer.taker == rank;
        given->send_count += transfer.giver == rank;
        if (transfer.taker == rank && transfer.giver != rank)
            given->copied_bytes += transfer.rows->count * transfer.columns->count * (int64_t)sizeof(double);
    }
    MARTLET_TRY(MEMORY_NEW(given->parts, given->part_count));
    return MEMORY_NEW(given->requests, given->part_count + given->send_count);
}

martlet_status given_open(given_system *given)
{
    static const transpose_kernel *const kernels[ISA_COUNT] = {ISA_VARIANTS(api_transpose)};
    given->transpose = kernels[given->job->node->description.isa];
    return given->system->fill ? MARTLET_OK : plan_transfers(given);
}

void given_close(given_system *given)
{
    free(given->sides[SIDE_ROWS].runs);
    free(given->sides[SIDE_COLUMNS].runs);
    free(given->parts);
    free(given->requests);
    free(given->whole_x);
    memory_block_destroy(&given->copies);
}

static system_part part_at_giver(const given_system *given, const system_transfer *transfer)
{
    const martlet_system *system = given->system;
    const index_run *rows = transfer->rows;
    const index_run *columns = transfer->columns;
    system_part part = {{rows->solver_first, rows->solver_first + rows->count},
                        {columns->solver_first, columns->solver_first + columns->count}};
    if (transfer->giver != comm_rank(given->job->world))
        return part;
    part.leading = system->leading > 0 ? system->leading : own_share(system, given->job->world).rows;
    part.values = (transfer->is_b ? system->b : system->a) + rows->given_first + columns->given_first * part.leading;
    return part;
}

static MPI_Datatype type_of(const system_part *part)
{
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_create_hvector((int)range_size(part->columns), (int)range_size(part->rows),
                            part->leading * (MPI_Aint)sizeof(double), MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

static void move_parts(given_system *given)
{
    MPI_Comm comm = given->job->world;
    int rank = comm_rank(comm);
    system_part *next_part = given->parts;
    MPI_Request *next_request = given->requests;
    double *room = given->copies.data;
    for (int i = 0; i < transfer_count(given); i++) {
        system_transfer transfer = transfer_at(given, i);
        system_part part = part_at_giver(given, &transfer);
        if (transfer.taker == rank && transfer.giver != rank) {
            part = (system_part){part.rows, part.columns, room, range_size(part.rows)};
            MPI_Datatype type = type_of(&part);
            MPI_Irecv(room, 1, type, transfer.giver, transfer.is_b, comm, next_request++);
            MPI_Type_free(&type);
            room += range_size(part.rows) * range_size(part.columns);
        } else if (transfer.giver == rank && transfer.taker != rank) {
            MPI_Datatype type = type_of(&part);
            MPI_Isend(part.values, 1, type, transfer.taker, transfer.is_b, comm, next_request++);
            MPI_Type_free(&type);
        }
        if (transfer.taker == rank)
            *next_part++ = part;
    }
    MPI_Waitall((int)(next_request - given->requests), given->requests, MPI_STATUSES_IGNORE);
}

martlet_status given_fetch(given_system *given)
{
    martlet_status status = MEMORY_NEW(given->whole_x, given->system->n);
    MARTLET_TRY(message_agree(
        given->job->world, status == MARTLET_OK ? memory_block_create(given->copied_bytes, &given->copies) : status));
    if (!given->system->fill)
        move_parts(given);
    return MARTLET_OK;
}

/* A recipe is only ever asked for what lies within one block. */
static range local_range(const lu_axis *axis, range whole)
{
    int64_t first = whole.begin < axis->length ? axis_local_index(axis, whole.begin) : whole.begin;
    return (range){first, first + range_size(whole)};
}

static void fill_from_parts(const lu_system *recipe, range rows, range columns, double *out, int64_t pitch)
{
    const given_system *given = recipe->context;
    rows = local_range(&given->layout.rows, rows);
    columns = local_range(&given->layout.columns, columns);
    for (const system_part *part = given->parts; part < given->parts + given->part_count; part++) {
        range i = range_overlap(rows, part->rows);
        range j = range_overlap(columns, part->columns);
        if (range_size(i) > 0 && range_size(j) > 0)
            given->transpose->copy(part->values + (i.begin - part->rows.begin) +
                                       (j.begin - part->columns.begin) * part->leading,
                                   part->leading, range_size(i), range_size(j),
                                   out + (i.begin - rows.begin) * pitch + (j.begin - columns.begin), pitch);
    }
}

static void fill_from_callback(const lu_system *recipe, range rows, range columns, double *out, int64_t pitch)
{
    const given_system *given = recipe->context;
    const martlet_system *system = given->system;
    if (columns.begin == system->n) {
        given->transpose->copy(system->b + rows.begin, 0, range_size(rows), 1, out, pitch);
        return;
    }
    double values[PATCH * PATCH];
    for (int64_t j = columns.begin; j < columns.end; j += PATCH) {
        for (int64_t i = rows.begin; i < rows.end; i += PATCH) {
            martlet_block block = {i, j, min64(PATCH, rows.end - i), min64(PATCH, columns.end - j), values};
            memset(values, 0, block.rows * block.columns * sizeof *values);
            system->fill(system->context, &block);
            given->transpose->copy(values, block.rows, block.rows, block.columns,
                                   out + (i - rows.begin) * pitch + (j - columns.begin), pitch);
        }
    }
}

lu_system given_recipe(const given_system *given)
{
    return (lu_system){given->system->n, given->system->fill ? fill_from_callback : fill_from_parts, given,
                       given->parts, given->part_count};
}

/* Which of the caller's unknowns a local column of the solver's stands for. */
static int64_t unknown_of(const given_system *given, int64_t column)
{
    const lu_axis *axis = &given->layout.columns;
    if (given->system->fill)
        return axis_global_index(axis, column);
    const index_run *run = given->sides[SIDE_COLUMNS].runs;
    while (run->solver_line != axis->rank || column >= run->solver_first + run->count)
        run++;
    return martlet_layout_column(&given->system->layout, run->given_line,
                                 run->given_first + column - run->solver_first);
}

void given_take_solution(given_system *given, const lu_solver *lu)
{
    const lu_axis *axis = &given->layout.columns;
    for (int64_t column = 0, count = axis_local_length(axis); given->layout.rows.rank == 0 && column < count;
         column++) {
        const double *block = lu_solution(lu, axis_global_block(axis, column / axis->block_size));
        given->whole_x[unknown_of(given, column)] = block[column % axis->block_size];
    }
}

void given_hand_back(const given_system *given, double *x)
{
    const martlet_system *system = given->system;
    MPI_Allreduce(MPI_IN_PLACE, given->whole_x, (int)system->n, MPI_DOUBLE, MPI_SUM, given->job->world);
    martlet_share share = system->fill ? (martlet_share){.rows = system->n} : own_share(system, given->job->world);
    for (int64_t row = 0; x && row < share.rows; row++)
        x[row] = given->whole_x[system->fill ? row : martlet_layout_row(&system->layout, share.grid_row, row)];
}
