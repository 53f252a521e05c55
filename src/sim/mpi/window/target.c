/* Carrying out the orders of origins. One is done whole before the next, which makes each atomic. */
#include "sim/mpi/heap.h"
#include "sim/mpi/window/window.h"

/* An access, as it lies in its message. */
typedef struct {
    const window_order *order;
    const window_run *runs;
    const char *data;
    char *base;
} window_access;

/* The end of the attached region that holds an address, or the address itself. */
static int64_t attached_until(const mpi_window *window, int64_t address)
{
    for (int i = window->attached_count - 1; i >= 0; i--)
        if (address >= window->attached[i].begin && address < window->attached[i].end)
            return window->attached[i].end;
    return address;
}

/* An access may run on from one attached region into the next. */
static bool is_exposed(const mpi_window *window, range bytes)
{
    for (int64_t next; (next = attached_until(window, bytes.begin)) > bytes.begin; bytes.begin = next)
        if (next >= bytes.end)
            return true;
    return bytes.begin >= 0 && bytes.end <= window->own.size;
}

static bool locate(const mpi_window *window, window_access *access)
{
    int64_t start;
    if (__builtin_mul_overflow(access->order->displacement, window->own.disp_unit, &start) || start < 0 ||
        start > INT64_MAX / 2)
        return false;
    access->base = displaced(window->own.base, start);
    for (const window_run *run = access->runs; run < access->runs + access->order->run_count; run++)
        if (!is_exposed(window, (range){start + run->offset, start + run->offset + run->bytes}))
            return false;
    return true;
}

static void read_runs(const window_access *access, char *packed)
{
    for (const window_run *run = access->runs; run < access->runs + access->order->run_count; run++)
        packed = mempcpy(packed, displaced(access->base, run->offset), run->bytes);
}

static void write_runs(const window_access *access, const char *packed)
{
    for (const window_run *run = access->runs; run < access->runs + access->order->run_count; packed += run++->bytes)
        memcpy(displaced(access->base, run->offset), packed, run->bytes);
}

static void accumulate(const window_access *access)
{
    const window_order *order = access->order;
    const mpi_type *unit = PREDEFINED_TYPE(order->unit);
    char *values = heap_allocate(order->bytes);
    read_runs(access, values);
    op_kernel_for(order->op, unit->number)(values, access->data, values, order->bytes / unit->size);
    write_runs(access, values);
    heap_free(values);
}

/* For a compare and swap, what to compare with follows the data. */
static void move_data(const window_access *access, char *fetched)
{
    const window_order *order = access->order;
    if (fetched)
        read_runs(access, fetched);
    if (fetched && order->kind == ORDER_COMPARE_AND_SWAP &&
        memcmp(fetched, access->data + order->bytes, order->bytes) != 0)
        return;
    if (order->op == MPI_REPLACE)
        write_runs(access, access->data);
    else if (order->op != MPI_NO_OP)
        accumulate(access);
}

/* The answer's label is its error class. */
static void serve_access(mpi_window *window, int32_t origin, const window_order *order)
{
    window_access access = {order, (const window_run *)(order + 1)};
    access.data = (const char *)(access.runs + order->run_count);
    bool is_valid = locate(window, &access);
    int64_t fetched = is_valid && order->kind != ORDER_UPDATE ? order->bytes : 0;
    sim_message *answer = message_create(fetched, fetched > 0 && !current_job.no_data);
    answer->label = is_valid ? MPI_SUCCESS : MPI_ERR_RMA_RANGE;
    if (is_valid && !current_job.no_data)
        move_data(&access, answer->payload);
    if (order->op != MPI_REPLACE && order->op != MPI_NO_OP)
        collective_charge(order->bytes, current_job.mpi.reduce);
    window_send(window, origin, TAG_ANSWER, answer);
}

/* First come, first served. */
static void grant_locks(mpi_window *window)
{
    lock_list *queue = &window->queue;
    while (queue->count > 0 && (queue->locks->type == MPI_LOCK_SHARED ? window->holders >= 0 : window->holders == 0)) {
        window_lock granted = *queue->locks;
        memmove(queue->locks, queue->locks + 1, --queue->count * sizeof granted);
        window->holders += granted.type == MPI_LOCK_SHARED ? 1 : -1;
        window_send(window, granted.rank, TAG_GRANT, courier_wrap(NULL, 0, 0));
    }
}

void window_hear(listener *self, const sim_message *message)
{
    mpi_window *window = (mpi_window *)((char *)self - offsetof(mpi_window, listener));
    const window_order *order = message->payload;
    if (order->kind == ORDER_LOCK) {
        HEAP_GROW(window->queue.locks, window->queue.count);
        window->queue.locks[window->queue.count++] = (window_lock){message->label, order->lock_type};
    } else if (order->kind == ORDER_UNLOCK) {
        window->holders += window->holders > 0 ? -1 : 1;
        window_send(window, message->label, TAG_GRANT, courier_wrap(NULL, 0, 0));
    } else {
        serve_access(window, message->label, order);
    }
    grant_locks(window);
}
