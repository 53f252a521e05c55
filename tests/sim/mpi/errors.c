/* Wrong calls, on two ranks. With no argument their errors are returned and checked; an argument names a fatal one. */
#include "check.h"

static int data[4];
static int handled;

static void note_error(MPI_Comm *comm, int *code, ...) // NOLINT(readability-non-const-parameter)
{
    CHECK(*comm != WORLD);
    handled = *code;
}

static void check_arguments(void)
{
    CHECK(MPI_Send(data, -1, MPI_INT, 0, 0, WORLD) == MPI_ERR_COUNT);
    CHECK(MPI_Send(data, 1, MPI_INT, 2, 0, WORLD) == MPI_ERR_RANK);
    CHECK(MPI_Send(data, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD) == MPI_ERR_RANK);
    CHECK(MPI_Send(data, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD) == MPI_ERR_TAG);
    CHECK(MPI_Send(data, 1, MPI_SUM, 0, 0, WORLD) == MPI_ERR_TYPE);
    CHECK(MPI_Send(data, 1, MPI_INT, 0, 0, MPI_COMM_NULL) == MPI_ERR_COMM);
    CHECK(MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD) == MPI_ERR_BUFFER);
    CHECK(MPI_Bsend(data, 1, MPI_INT, 0, 0, WORLD) == MPI_ERR_BUFFER);
    CHECK(MPI_Bcast(data, 1, MPI_INT, 2, WORLD) == MPI_ERR_ROOT);
    CHECK(MPI_Allreduce(data, data, 1, MPI_INT, MPI_SUM, WORLD) == MPI_ERR_BUFFER);
    CHECK(MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_FLOAT, MPI_BAND, WORLD) == MPI_ERR_OP);
    CHECK(MPI_Iallreduce(MPI_IN_PLACE, data, 1, MPI_INT, MPI_SUM, WORLD, NULL) == MPI_ERR_ARG);
    if (rank_in(WORLD) == 0) /* and the collectives that follow still match */
        CHECK(MPI_Reduce(data, data, 1, MPI_INT, MPI_SUM, 0, WORLD) == MPI_ERR_BUFFER);
    CHECK(MPI_Comm_rank(WORLD, NULL) == MPI_ERR_ARG);
    CHECK(MPI_Cartdim_get(WORLD, data) == MPI_ERR_TOPOLOGY);
    CHECK(MPI_Dims_create(7, 2, (int[]){2, 0}) == MPI_ERR_DIMS);
    CHECK(MPI_Wait(&(MPI_Request){12345}, MPI_STATUS_IGNORE) == MPI_ERR_REQUEST);
    CHECK(MPI_Pack(data, 2, MPI_INT, data + 2, 7, &(int){0}, WORLD) == MPI_ERR_TRUNCATE);
}

static void check_handles(void)
{
    MPI_Datatype type;
    MPI_Type_contiguous(1, MPI_INT, &type);
    CHECK(MPI_Send(data, 1, type, 0, 0, WORLD) == MPI_ERR_TYPE);
    MPI_Datatype first_ranks = type;
    MPI_Bcast(&first_ranks, 1, MPI_INT, 0, WORLD);
    CHECK(MPI_Type_commit(&first_ranks) == (rank_in(WORLD) == 0 ? MPI_SUCCESS : MPI_ERR_TYPE));
    MPI_Barrier(WORLD);
    MPI_Type_free(&(MPI_Datatype){type});
    CHECK(MPI_Type_free(&type) == MPI_ERR_TYPE && MPI_Type_free(&(MPI_Datatype){MPI_INT}) == MPI_ERR_TYPE);
    MPI_Group group;
    MPI_Comm_group(WORLD, &group);
    CHECK(MPI_Group_incl(group, 2, (int[]){1, 1}, &(MPI_Group){0}) == MPI_ERR_RANK);
    MPI_Group_free(&group);
}

static void check_truncation(void)
{
    int received[] = {0, 0, 0};
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Isend((int[]){1, 2, 3}, 3, MPI_INT, 1 - rank_in(WORLD), 0, WORLD, &requests[0]);
    MPI_Irecv(received, 2, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &requests[1]);
    CHECK(MPI_Waitall(2, requests, statuses) == MPI_ERR_IN_STATUS);
    CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS && statuses[1].MPI_ERROR == MPI_ERR_TRUNCATE);
    CHECK(received[1] == 2 && received[2] == 0);
    CHECK(MPI_Bcast(data, 2 - rank_in(WORLD), MPI_INT, 0, WORLD) == (rank_in(WORLD) ? MPI_ERR_TRUNCATE : MPI_SUCCESS));
}

static void check_own_errors(void)
{
    MPI_Comm comm;
    MPI_Errhandler handler;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_create_errhandler(note_error, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
    CHECK(MPI_Send(data, 1, MPI_INT, 9, 0, comm) == MPI_ERR_RANK && handled == MPI_ERR_RANK);
    int class;
    int code;
    char text[MPI_MAX_ERROR_STRING];
    MPI_Add_error_class(&class);
    MPI_Add_error_code(class, &code);
    MPI_Add_error_string(code, "mine");
    MPI_Comm_call_errhandler(comm, code);
    MPI_Error_class(handled, &data[0]);
    MPI_Error_string(handled, text, &data[1]);
    CHECK(data[0] == class && strcmp(text, "mine") == 0);
    MPI_Comm_free(&comm);
}

static void go_wrong(const char *how)
{
    bool is_second = rank_in(WORLD) == 1;
    if (strcmp(how, "truncate") == 0)
        MPI_Sendrecv_replace(data, is_second ? 1 : 4, MPI_INT, !is_second, 5, !is_second, 5, WORLD, MPI_STATUS_IGNORE);
    if (is_second && strcmp(how, "null") == 0)
        MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD);
    if (is_second && strcmp(how, "abort") == 0)
        MPI_Abort(WORLD, 42);
    if (is_second && strcmp(how, "unfinished") == 0)
        return;
    MPI_Finalize();
    if (is_second && strcmp(how, "late") == 0)
        MPI_Barrier(WORLD);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (argc > 1) {
        go_wrong(argv[1]);
        return 0;
    }
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    check_arguments();
    check_handles();
    check_truncation();
    check_own_errors();
    return finish();
}
