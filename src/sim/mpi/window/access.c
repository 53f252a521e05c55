/* Puts, gets and atomic updates. A put is an update that replaces, and a get is a fetch that changes nothing. */
#include "sim/mpi/heap.h"
#include "sim/mpi/point_to_point.h"
#include "sim/mpi/window/window.h"

/* As in a real library, an origin waits once it has so many accesses under way. */
enum { MOST_UNANSWERED = 128 };

typedef struct {
    const void *address;
    int count;
    MPI_Datatype datatype;
} given_buffer;

typedef struct {
    int rank;
    MPI_Aint displacement;
    int count;
    MPI_Datatype datatype;
} given_target;

/* An access, as the program asked for it. */
typedef struct {
    given_target target;
    MPI_Op op;
    const given_buffer *origin, *result; /* NULL for none */
    const void *compare;
    MPI_Request *request;
} given_access;

/* The same, checked. */
typedef struct {
    window_order order;
    typed_buffer origin, result, target;
} checked_access;

typedef struct {
    buffer_walker walker;
    window_run *runs;
    int64_t count;
} run_list;

// NOLINTNEXTLINE(readability-non-const-parameter)
static bool list_run(buffer_walker *walker, char *start, int64_t count, const mpi_type *type)
{
    run_list *list = (run_list *)walker;
    window_run *last = list->count > 0 ? &list->runs[list->count - 1] : NULL;
    if (last && last->offset + last->bytes == (intptr_t)start) {
        last->bytes += count * type->size;
    } else {
        HEAP_GROW(list->runs, list->count);
        list->runs[list->count++] = (window_run){(intptr_t)start, count * type->size};
    }
    return true;
}

/* The runs of the target's datatype travel with the order, cut off where the data ends. */
static sim_message *write_order(checked_access *access, const void *compare)
{
    run_list list = {{list_run}};
    buffer_walk(&access->target, &list.walker);
    int64_t excess = buffer_bytes(&access->target) - access->order.bytes;
    for (; excess > 0 && excess >= list.runs[list.count - 1].bytes; list.count--)
        excess -= list.runs[list.count - 1].bytes;
    if (excess > 0)
        list.runs[list.count - 1].bytes -= excess;
    access->order.run_count = list.count;
    int64_t run_bytes = list.count * (int64_t)sizeof *list.runs;
    int64_t data_bytes = buffer_bytes(&access->origin);
    bool compares = access->order.kind == ORDER_COMPARE_AND_SWAP;
    sim_message *message =
        message_create((int64_t)sizeof access->order + run_bytes + (compares ? 2 : 1) * data_bytes, true);
    char *end = mempcpy(message->payload, &access->order, sizeof access->order);
    if (list.count > 0)
        end = mempcpy(end, list.runs, run_bytes);
    heap_free(list.runs);
    if (!current_job.no_data)
        buffer_pack(&access->origin, end);
    if (!current_job.no_data && compare)
        memcpy(end + data_bytes, compare, data_bytes);
    return message;
}

static void take_answer(sim_transfer *transfer)
{
    mpi_request *request = request_of(transfer);
    mpi_window *window = object_find(KIND_WINDOW, request->comm->window);
    window->unanswered--;
    window->unanswered_fetches -= request->buffer.count > 0;
    if (transfer->message->label != MPI_SUCCESS)
        window->error = transfer->message->label;
    receive_finish(transfer);
}

static int describe(const given_buffer *given, typed_buffer *buffer)
{
    *buffer = buffer_of_bytes(NULL, 0);
    return given ? buffer_describe(given->address, given->count, given->datatype, buffer) : MPI_SUCCESS;
}

static int check_operation(MPI_Op op, const mpi_type *type)
{
    mpi_op *found;
    if (op == MPI_REPLACE || op == MPI_NO_OP)
        return MPI_SUCCESS;
    TRY(op_find(op, type, &found));
    return EXPECT(!found->function, MPI_ERR_OP, "only predefined operations can update a window");
}

static int check_access(const given_access *given, checked_access *access)
{
    TRY(describe(given->op == MPI_NO_OP ? NULL : given->origin, &access->origin));
    TRY(describe(given->result, &access->result));
    access->target = (typed_buffer){NULL, given->target.count};
    TRY(EXPECT_COUNT(given->target.count));
    TRY(type_find_committed(given->target.datatype, &access->target.type));
    TRY(check_operation(given->op, access->target.type));
    int64_t room = buffer_bytes(&access->target);
    int64_t bytes = given->op == MPI_NO_OP ? room : buffer_bytes(&access->origin);
    room = given->result ? min64(room, buffer_bytes(&access->result)) : room;
    const mpi_type *unit = access->target.type->unit;
    access->order = (window_order){given->result ? ORDER_FETCH : ORDER_UPDATE, .op = given->op,
                                   .unit = unit ? unit->object.handle : MPI_BYTE,
                                   .displacement = given->target.displacement, .bytes = bytes};
    if (given->compare)
        access->order.kind = ORDER_COMPARE_AND_SWAP;
    return EXPECT(bytes <= room, MPI_ERR_TRUNCATE, "%ld bytes are to go where there is room for %ld", bytes, room);
}

static int check_epoch(mpi_window *window, int rank)
{
    TRY(expect_rank(rank, window->comm->local.size, MPI_ERR_RANK));
    bool is_started =
        window->started && set_place_of(window->started, set_member(window->comm->peers, rank)) != MPI_UNDEFINED;
    return EXPECT(window_ensure_lock(window, rank) || is_started || window->is_fenced, MPI_ERR_RMA_SYNC,
                  "no fence, start or lock has opened an epoch for rank %d", rank);
}

static int start_access(mpi_window *window, const given_access *given)
{
    checked_access access;
    int rank = given->target.rank;
    TRY(check_access(given, &access));
    TRY(rank == MPI_PROC_NULL ? MPI_SUCCESS : check_epoch(window, rank));
    while (window->unanswered >= MOST_UNANSWERED)
        transfer_wait(false);
    mpi_request *answer =
        request_keep(&(mpi_request){.kind = REQUEST_ONE_SIDED, .comm = window->comm, .buffer = access.result});
    answer->state = REQUEST_COMPLETE;
    if (rank != MPI_PROC_NULL && access.order.bytes > 0) {
        sim_message *message = write_order(&access, given->compare);
        message->label = window->comm->local.rank;
        window->unanswered++;
        window->unanswered_fetches += access.result.count > 0;
        answer->transfer.pattern = window_address(window, set_member(window->comm->peers, rank), TAG_ANSWER);
        receive_start(answer, NULL, take_answer);
        window_send(window, rank, TAG_ORDER, message);
    }
    if (given->request)
        *given->request = object_grant(&answer->object);
    else
        request_release(answer);
    return MPI_SUCCESS;
}

#define BUFFER(address, count, datatype) (&(given_buffer){address, count, datatype})

int MPI_Put(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
            MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win)
{
    ENTER_WINDOW(win);
    given_access given = {{target_rank, target_disp, target_count, target_datatype},
                          MPI_REPLACE,
                          BUFFER(origin_addr, origin_count, origin_datatype)};
    return conclude(call.comm, start_access(window, &given));
}

int MPI_Rput(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win, MPI_Request *request)
{
    ENTER_WINDOW(win);
    CHECK(EXPECT_POINTER(request));
    given_access given = {{target_rank, target_disp, target_count, target_datatype},
                          MPI_REPLACE,
                          BUFFER(origin_addr, origin_count, origin_datatype),
                          .request = request};
    return conclude(call.comm, start_access(window, &given));
}

int MPI_Get(void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank, MPI_Aint target_disp,
            int target_count, MPI_Datatype target_datatype, MPI_Win win)
{
    ENTER_WINDOW(win);
    given_access given = {{target_rank, target_disp, target_count, target_datatype},
                          MPI_NO_OP,
                          NULL,
                          BUFFER(origin_addr, origin_count, origin_datatype)};
    return conclude(call.comm, start_access(window, &given));
}

int MPI_Rget(void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank, MPI_Aint target_disp,
             int target_count, MPI_Datatype target_datatype, MPI_Win win, MPI_Request *request)
{
    ENTER_WINDOW(win);
    CHECK(EXPECT_POINTER(request));
    given_access given = {{target_rank, target_disp, target_count, target_datatype},
                          MPI_NO_OP,
                          NULL,
                          BUFFER(origin_addr, origin_count, origin_datatype),
                          .request = request};
    return conclude(call.comm, start_access(window, &given));
}

int MPI_Accumulate(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
                   MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win)
{
    ENTER_WINDOW(win);
    given_access given = {{target_rank, target_disp, target_count, target_datatype},
                          op,
                          BUFFER(origin_addr, origin_count, origin_datatype)};
    return conclude(call.comm, start_access(window, &given));
}

int MPI_Raccumulate(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
                    MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win,
                    MPI_Request *request)
{
    ENTER_WINDOW(win);
    CHECK(EXPECT_POINTER(request));
    given_access given = {{target_rank, target_disp, target_count, target_datatype},
                          op,
                          BUFFER(origin_addr, origin_count, origin_datatype),
                          .request = request};
    return conclude(call.comm, start_access(window, &given));
}

int MPI_Get_accumulate(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, void *result_addr,
                       int result_count, MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp,
                       int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win)
{
    ENTER_WINDOW(win);
    given_access given = {{target_rank, target_disp, target_count, target_datatype},
                          op,
                          BUFFER(origin_addr, origin_count, origin_datatype),
                          BUFFER(result_addr, result_count, result_datatype)};
    return conclude(call.comm, start_access(window, &given));
}

int MPI_Rget_accumulate(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, void *result_addr,
                        int result_count, MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp,
                        int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win, MPI_Request *request)
{
    ENTER_WINDOW(win);
    CHECK(EXPECT_POINTER(request));
    given_access given = {{target_rank, target_disp, target_count, target_datatype},
                          op,
                          BUFFER(origin_addr, origin_count, origin_datatype),
                          BUFFER(result_addr, result_count, result_datatype),
                          .request = request};
    return conclude(call.comm, start_access(window, &given));
}

int MPI_Fetch_and_op(const void *origin_addr, void *result_addr, MPI_Datatype datatype, int target_rank,
                     MPI_Aint target_disp, MPI_Op op, MPI_Win win)
{
    ENTER_WINDOW(win);
    given_access given = {{target_rank, target_disp, 1, datatype},
                          op,
                          BUFFER(origin_addr, 1, datatype),
                          BUFFER(result_addr, 1, datatype)};
    return conclude(call.comm, start_access(window, &given));
}

static bool is_comparable(MPI_Datatype datatype)
{
    mpi_type *type;
    return type_find(datatype, &type) == MPI_SUCCESS && object_is_predefined(&type->object) &&
           (op_kernel_for(MPI_BOR, type->number) || op_kernel_for(MPI_LOR, type->number));
}

int MPI_Compare_and_swap(const void *origin_addr, const void *compare_addr, void *result_addr, MPI_Datatype datatype,
                         int target_rank, MPI_Aint target_disp, MPI_Win win)
{
    ENTER_WINDOW(win);
    CHECK(current_job.no_data ? MPI_SUCCESS : EXPECT_POINTER(compare_addr));
    CHECK(EXPECT(is_comparable(datatype), MPI_ERR_TYPE, "it takes a predefined integer, logical or byte type"));
    given_access given = {{target_rank, target_disp, 1, datatype},
                          MPI_REPLACE,
                          BUFFER(origin_addr, 1, datatype),
                          BUFFER(result_addr, 1, datatype),
                          compare_addr};
    return conclude(call.comm, start_access(window, &given));
}
