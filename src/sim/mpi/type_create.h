/* Shared by the constructors of datatypes. */
#ifndef MARTLET_SIM_MPI_TYPE_CREATE_H
#define MARTLET_SIM_MPI_TYPE_CREATE_H

#include "sim/mpi/datatype.h"

/* A constructor's integer arguments, in the order that the standard lists them for its combiner. */
typedef struct {
    const int *values;
    int count;
} integer_list;

typedef struct {
    int combiner;
    integer_list integers[6];
    const MPI_Aint *addresses;
    int address_count;
} type_arguments;

#define ONE_INTEGER(value) \
    {                      \
        &(value), 1        \
    }

/* Records how the type was made, and from which, and gives the program its handle. */
MPI_Datatype type_publish(mpi_type *type, const type_arguments *arguments, mpi_type *const types[], int type_count);

/* Finds the old type, and checks that there is a place for the new one. */
int type_find_old(MPI_Datatype oldtype, const MPI_Datatype *newtype, mpi_type **old);

/* Fails if so many of a type would be too large to reckon with. */
int type_expect_room(double count, const mpi_type *type);

#endif
