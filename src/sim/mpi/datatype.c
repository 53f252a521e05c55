#include "sim/mpi/datatype.h"

#include "base/arith.h"
#include "sim/mpi/heap.h"

static const range nowhere = {INT64_MAX, INT64_MIN};

/* The bounds of some pieces: of their data, of the types that hold it, and of their markers. */
typedef struct {
    range data, natural, marked;
} type_bounds;

/* Widens `all` to hold copies of `one` at each of the offsets from `first` to `last`. */
static void cover(range *all, range one, int64_t first, int64_t last)
{
    if (one.begin != nowhere.begin)
        all->begin = min64(all->begin, one.begin + min64(first, last));
    if (one.end != nowhere.end)
        all->end = max64(all->end, one.end + max64(first, last));
}

static void cover_bounds(type_bounds *all, type_bounds one, int64_t first, int64_t last)
{
    cover(&all->data, one.data, first, last);
    cover(&all->natural, one.natural, first, last);
    cover(&all->marked, one.marked, first, last);
}

static type_bounds bounds_of(const mpi_type *type)
{
    range own = {type->lb, type->lb + type->extent};
    return (type_bounds){
        .data = type->size ? (range){type->true_lb, type->true_lb + type->true_extent} : nowhere,
        .natural = type->size || type->has_lb || type->has_ub ? own : nowhere,
        .marked = {type->has_lb ? own.begin : nowhere.begin, type->has_ub ? own.end : nowhere.end},
    };
}

static void measure_bounds(mpi_type *type)
{
    type_bounds once = {nowhere, nowhere, nowhere};
    type_bounds all = once;
    for (const type_piece *piece = type->pieces; piece < type->pieces + type->piece_count; piece++)
        if (piece->count > 0)
            cover_bounds(&once, bounds_of(piece->type), piece->displacement,
                         piece->displacement + (piece->count - 1) * piece->type->extent);
    if (type->repeats > 0)
        cover_bounds(&all, once, 0, (type->repeats - 1) * type->stride);
    if (all.natural.begin == nowhere.begin)
        return;
    type->has_lb = all.marked.begin != nowhere.begin;
    type->has_ub = all.marked.end != nowhere.end;
    type->lb = type->has_lb ? all.marked.begin : all.natural.begin;
    type->extent = (type->has_ub ? all.marked.end : all.natural.end) - type->lb;
    if (type->size > 0) {
        type->true_lb = all.data.begin;
        type->true_extent = range_size(all.data);
    }
}

static void measure_data(mpi_type *type)
{
    int64_t size = 0;
    int64_t end = 0;
    type->is_dense = true;
    type->alignment = 1;
    type->unit = type->piece_count ? type->pieces->type->unit : NULL;
    for (const type_piece *piece = type->pieces; piece < type->pieces + type->piece_count; piece++) {
        const mpi_type *part = piece->type;
        if (piece->count == 0 || part->size == 0)
            continue;
        int64_t start = piece->displacement + part->true_lb;
        type->is_dense &= type_is_contiguous(part, piece->count) && (size == 0 || start == end);
        type->unit = size == 0 || type->unit == part->unit ? part->unit : NULL;
        type->alignment = max64(type->alignment, part->alignment);
        type->elements += type->repeats * piece->count * part->elements;
        type->external_size += type->repeats * piece->count * part->external_size;
        size += piece->count * part->size;
        end = start + piece->count * part->size;
    }
    type->size = type->repeats * size;
    type->is_dense &= type->repeats <= 1 || type->stride == size;
}

void type_measure(mpi_type *type)
{
    measure_data(type);
    measure_bounds(type);
}

void type_set_bounds(mpi_type *type, int64_t lb, int64_t extent)
{
    type->lb = lb;
    type->extent = extent;
    type->has_lb = type->has_ub = true;
}

void type_pad(mpi_type *type)
{
    if (!type->has_ub && type->extent > 0)
        type->extent = round_up(type->extent, type->alignment);
}

mpi_type *type_compose(type_piece *pieces, int64_t piece_count, int64_t repeats, int64_t stride)
{
    mpi_type *type = object_create(KIND_TYPE, sizeof *type);
    *type =
        (mpi_type){type->object, .repeats = repeats, .stride = stride, .piece_count = piece_count, .pieces = pieces};
    for (int64_t i = 0; i < piece_count; i++)
        object_retain(&pieces[i].type->object);
    type_measure(type);
    return type;
}

mpi_type *type_repeat(type_piece piece, int64_t repeats, int64_t stride)
{
    return type_compose(heap_copy(&piece, sizeof piece), 1, repeats, stride);
}

void type_destroy(mpi_type *type) // NOLINT(misc-no-recursion): types nest
{
    for (int64_t i = 0; i < type->piece_count; i++)
        type_release(type->pieces[i].type);
    heap_free(type->pieces);
    if (type->recipe) {
        for (int i = 0; i < type->recipe->type_count; i++)
            type_release(type->recipe->types[i]);
        heap_free(type->recipe->integers);
        heap_free(type->recipe->addresses);
        heap_free(type->recipe->types);
        heap_free(type->recipe);
    }
    object_destroy(&type->object);
}
