/* Datatypes. Every derived one has the same form: a list of pieces, which is repeated at a stride. */
#ifndef MARTLET_SIM_MPI_DATATYPE_H
#define MARTLET_SIM_MPI_DATATYPE_H

#include "sim/mpi/object.h"

/* How the predefined operations see a basic type. */
typedef enum {
    NUMBER_NONE,
    NUMBER_I8,
    NUMBER_I16,
    NUMBER_I32,
    NUMBER_I64,
    NUMBER_U8,
    NUMBER_U16,
    NUMBER_U32,
    NUMBER_U64,
    NUMBER_FLOAT,
    NUMBER_DOUBLE,
    NUMBER_LONG_DOUBLE,
    NUMBER_FLOAT_COMPLEX,
    NUMBER_DOUBLE_COMPLEX,
    NUMBER_LONG_DOUBLE_COMPLEX,
    NUMBER_BOOL,
    NUMBER_LOGICAL,
    NUMBER_BYTE,
    NUMBER_FLOAT_INT,
    NUMBER_DOUBLE_INT,
    NUMBER_LONG_INT,
    NUMBER_INT_INT,
    NUMBER_SHORT_INT,
    NUMBER_LONG_DOUBLE_INT,
    NUMBER_FLOAT_FLOAT,
    NUMBER_DOUBLE_DOUBLE,
    NUMBER_KINDS
} number_kind;

typedef struct mpi_type mpi_type;

/* So many of a type, one extent apart. */
typedef struct {
    int64_t displacement, count;
    mpi_type *type;
} type_piece;

/* The arguments that made a type, as MPI_Type_get_contents gives them. */
typedef struct {
    int combiner, integer_count, address_count, type_count;
    int *integers;
    MPI_Aint *addresses;
    mpi_type **types;
} type_recipe;

struct mpi_type {
    mpi_object object;
    int64_t size, extent, true_lb;
    bool is_committed;
    bool is_dense;       /* the data of one is a single run of bytes, in order */
    bool has_lb, has_ub; /* set by a marker or by resizing, rather than by the data */
    number_kind number;  /* of a predefined type */
    mpi_type *unit;      /* the predefined type that all its data is of; NULL if there are several */
    int64_t lb, true_extent, alignment;
    int64_t elements;      /* basic ones */
    int64_t external_size; /* in external32 */
    int64_t repeats, stride, piece_count;
    type_piece *pieces; /* none in a basic type */
    type_recipe *recipe;
    const char *name; /* of a predefined type */
};

enum { PREDEFINED_TYPES = HANDLE_NUMBER(MPI_UB) };

extern mpi_type predefined_types[PREDEFINED_TYPES + 1] __attribute__((visibility("hidden")));

#define PREDEFINED_TYPE(handle) (&predefined_types[HANDLE_NUMBER(handle)])

void types_open(void);

static inline int type_find(MPI_Datatype handle, mpi_type **type)
{
    bool is_predefined = handle >= MPI_CHAR && handle <= MPI_UB;
    *type = is_predefined ? PREDEFINED_TYPE(handle) : object_find(KIND_TYPE, handle);
    return *type ? MPI_SUCCESS : MPI_ERR_TYPE;
}

static inline int type_find_committed(MPI_Datatype handle, mpi_type **type)
{
    TRY(type_find(handle, type));
    return EXPECT((*type)->is_committed, MPI_ERR_TYPE, "the datatype has not been committed");
}

/* Takes over the pieces, a heap array, and takes its own references to their types. */
mpi_type *type_compose(type_piece *pieces, int64_t piece_count, int64_t repeats, int64_t stride);
mpi_type *type_repeat(type_piece piece, int64_t repeats, int64_t stride);

/* Works out all that follows from the pieces. */
void type_measure(mpi_type *type);
void type_set_bounds(mpi_type *type, int64_t lb, int64_t extent);
/* Rounds the extent up as a C compiler does that of a struct. */
void type_pad(mpi_type *type);

void type_destroy(mpi_type *type);

static inline void type_release(mpi_type *type) // NOLINT(misc-no-recursion): types nest
{
    if (object_drop(&type->object))
        type_destroy(type);
}

/* Whether so many of the type are a single run of bytes. */
static inline bool type_is_contiguous(const mpi_type *type, int64_t count)
{
    return type->is_dense && (type->extent == type->size || count <= 1);
}

#endif
