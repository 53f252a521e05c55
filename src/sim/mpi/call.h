/* The frame of every MPI function: its time is the simulator's, and its errors go to the right handler. */
#ifndef MARTLET_SIM_MPI_CALL_H
#define MARTLET_SIM_MPI_CALL_H

#include "sim/mpi/process.h"

typedef struct {
    mpi_comm *comm; /* whose handler gets the errors; NULL for the world's */
} mpi_call;

/* Calls the handler, and returns the code if that returns. */
int error_raise(mpi_comm *comm, int code) __attribute__((cold));
_Noreturn void call_refuse(void);

static inline mpi_call call_admit(bool needs_init)
{
    if (needs_init && (!this_process() || process_is_finalized(this_process())))
        call_refuse();
    return (mpi_call){0};
}

static inline mpi_call call_begin(const char *name, bool needs_init)
{
    rank_enter(name);
    return call_admit(needs_init);
}

/* A look-up costs what it would in a real library, and far less than stopping the watch, so it counts as compute. */
static inline mpi_call query_begin(const char *name)
{
    if (running_rank->call_depth == 0)
        running_rank->call = name;
    return call_admit(true);
}

static inline void call_end(const mpi_call *call)
{
    (void)call;
    rank_leave();
}

static inline int conclude(mpi_comm *comm, int code)
{
    return code == MPI_SUCCESS ? code : error_raise(comm, code);
}

static inline int comm_find(MPI_Comm handle, mpi_comm **comm)
{
    if (handle == MPI_COMM_WORLD) {
        *comm = &this_process()->world;
        return MPI_SUCCESS;
    }
    *comm = handle == MPI_COMM_SELF ? comm_self() : object_find(KIND_COMM, handle);
    return *comm ? MPI_SUCCESS : MPI_ERR_COMM;
}

static inline int int_or_undefined(int64_t value)
{
    return value <= INT32_MAX ? (int)value : MPI_UNDEFINED;
}

/* A function starts with one of these, which declare `call`. */
#define ENTER_QUERY() mpi_call call = query_begin(__func__)
#define ENTER_ANY_TIME() mpi_call call __attribute__((cleanup(call_end), unused)) = call_begin(__func__, false)
#define ENTER() mpi_call call __attribute__((cleanup(call_end), unused)) = call_begin(__func__, true)
#define ENTER_COMM(handle) \
    ENTER();               \
    CHECK(comm_find(handle, &call.comm))

/* As TRY, for the MPI function itself. */
#define CHECK(step)                          \
    do {                                     \
        int checked = (step);                \
        if (checked != MPI_SUCCESS) {        \
            error_raise(call.comm, checked); \
            return checked;                  \
        }                                    \
    } while (0)

/* Stores a result where the program asked for it. */
#define GIVE(pointer, value)            \
    do {                                \
        CHECK(EXPECT_POINTER(pointer)); \
        *(pointer) = (value);           \
    } while (0)

/* Gives a function of the same file a second name. */
#define SYNONYM(old, current) __typeof__(MPI_##current) MPI_##old __attribute__((alias("__wrap_MPI_" #current)))

#endif
