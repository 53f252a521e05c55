/* The MPI 3.1 interface of Martlet's simulator, for C89 and later, and for C++. See docs/mpi.md. */
#ifndef MARTLET_SIM_INCLUDE_MPI_H
#define MARTLET_SIM_INCLUDE_MPI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MPI_VERSION 3
#define MPI_SUBVERSION 1

typedef long MPI_Aint;
typedef long MPI_Offset;
typedef long MPI_Count;
typedef int MPI_Fint;

/* A handle has its kind in the bits from 27 up, and a number below them. */
typedef int MPI_Comm;
typedef int MPI_Group;
typedef int MPI_Datatype;
typedef int MPI_Op;
typedef int MPI_Errhandler;
typedef int MPI_Info;
typedef int MPI_Request;
typedef int MPI_Message;
typedef int MPI_Win;

typedef struct MPI_Status {
    int MPI_SOURCE, MPI_TAG, MPI_ERROR;
    int martlet_cancelled;
    MPI_Count martlet_bytes;
} MPI_Status;

#define MPI_COMM_NULL 0
#define MPI_GROUP_NULL 0
#define MPI_DATATYPE_NULL 0
#define MPI_OP_NULL 0
#define MPI_ERRHANDLER_NULL 0
#define MPI_INFO_NULL 0
#define MPI_REQUEST_NULL 0
#define MPI_MESSAGE_NULL 0
#define MPI_WIN_NULL 0
#define MPI_KEYVAL_INVALID 0

#define MPI_COMM_WORLD 0x08000001
#define MPI_COMM_SELF 0x08000002
#define MPI_GROUP_EMPTY 0x10000001
#define MPI_ERRORS_ARE_FATAL 0x28000001
#define MPI_ERRORS_RETURN 0x28000002
#define MPI_INFO_ENV 0x30000001
#define MPI_MESSAGE_NO_PROC 0x40000001

#define MPI_CHAR 0x18000001
#define MPI_SIGNED_CHAR 0x18000002
#define MPI_UNSIGNED_CHAR 0x18000003
#define MPI_BYTE 0x18000004
#define MPI_WCHAR 0x18000005
#define MPI_SHORT 0x18000006
#define MPI_UNSIGNED_SHORT 0x18000007
#define MPI_INT 0x18000008
#define MPI_UNSIGNED 0x18000009
#define MPI_LONG 0x1800000a
#define MPI_UNSIGNED_LONG 0x1800000b
#define MPI_LONG_LONG_INT 0x1800000c
#define MPI_UNSIGNED_LONG_LONG 0x1800000d
#define MPI_FLOAT 0x1800000e
#define MPI_DOUBLE 0x1800000f
#define MPI_LONG_DOUBLE 0x18000010
#define MPI_INT8_T 0x18000011
#define MPI_INT16_T 0x18000012
#define MPI_INT32_T 0x18000013
#define MPI_INT64_T 0x18000014
#define MPI_UINT8_T 0x18000015
#define MPI_UINT16_T 0x18000016
#define MPI_UINT32_T 0x18000017
#define MPI_UINT64_T 0x18000018
#define MPI_C_BOOL 0x18000019
#define MPI_C_FLOAT_COMPLEX 0x1800001a
#define MPI_C_DOUBLE_COMPLEX 0x1800001b
#define MPI_C_LONG_DOUBLE_COMPLEX 0x1800001c
#define MPI_AINT 0x1800001d
#define MPI_OFFSET 0x1800001e
#define MPI_COUNT 0x1800001f
#define MPI_PACKED 0x18000020
#define MPI_CXX_BOOL 0x18000021
#define MPI_CXX_FLOAT_COMPLEX 0x18000022
#define MPI_CXX_DOUBLE_COMPLEX 0x18000023
#define MPI_CXX_LONG_DOUBLE_COMPLEX 0x18000024
#define MPI_CHARACTER 0x18000025
#define MPI_LOGICAL 0x18000026
#define MPI_INTEGER 0x18000027
#define MPI_REAL 0x18000028
#define MPI_DOUBLE_PRECISION 0x18000029
#define MPI_COMPLEX 0x1800002a
#define MPI_DOUBLE_COMPLEX 0x1800002b
#define MPI_INTEGER1 0x1800002c
#define MPI_INTEGER2 0x1800002d
#define MPI_INTEGER4 0x1800002e
#define MPI_INTEGER8 0x1800002f
#define MPI_REAL4 0x18000030
#define MPI_REAL8 0x18000031
#define MPI_COMPLEX8 0x18000032
#define MPI_COMPLEX16 0x18000033
#define MPI_FLOAT_INT 0x18000034
#define MPI_DOUBLE_INT 0x18000035
#define MPI_LONG_INT 0x18000036
#define MPI_2INT 0x18000037
#define MPI_SHORT_INT 0x18000038
#define MPI_LONG_DOUBLE_INT 0x18000039
#define MPI_2INTEGER 0x1800003a
#define MPI_2REAL 0x1800003b
#define MPI_2DOUBLE_PRECISION 0x1800003c
#define MPI_LB 0x1800003d
#define MPI_UB 0x1800003e
#define MPI_LONG_LONG MPI_LONG_LONG_INT
#define MPI_C_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_INTEGER16 MPI_DATATYPE_NULL
#define MPI_REAL16 MPI_DATATYPE_NULL
#define MPI_COMPLEX32 MPI_DATATYPE_NULL

#define MPI_MAX 0x20000001
#define MPI_MIN 0x20000002
#define MPI_SUM 0x20000003
#define MPI_PROD 0x20000004
#define MPI_LAND 0x20000005
#define MPI_BAND 0x20000006
#define MPI_LOR 0x20000007
#define MPI_BOR 0x20000008
#define MPI_LXOR 0x20000009
#define MPI_BXOR 0x2000000a
#define MPI_MINLOC 0x2000000b
#define MPI_MAXLOC 0x2000000c
#define MPI_REPLACE 0x2000000d
#define MPI_NO_OP 0x2000000e

#define MPI_TAG_UB 0x50000001
#define MPI_HOST 0x50000002
#define MPI_IO 0x50000003
#define MPI_WTIME_IS_GLOBAL 0x50000004
#define MPI_UNIVERSE_SIZE 0x50000005
#define MPI_LASTUSEDCODE 0x50000006
#define MPI_APPNUM 0x50000007
#define MPI_WIN_BASE 0x50000008
#define MPI_WIN_SIZE 0x50000009
#define MPI_WIN_DISP_UNIT 0x5000000a
#define MPI_WIN_CREATE_FLAVOR 0x5000000b
#define MPI_WIN_MODEL 0x5000000c

#define MPI_SUCCESS 0
#define MPI_ERR_BUFFER 1
#define MPI_ERR_COUNT 2
#define MPI_ERR_TYPE 3
#define MPI_ERR_TAG 4
#define MPI_ERR_COMM 5
#define MPI_ERR_RANK 6
#define MPI_ERR_REQUEST 7
#define MPI_ERR_ROOT 8
#define MPI_ERR_GROUP 9
#define MPI_ERR_OP 10
#define MPI_ERR_TOPOLOGY 11
#define MPI_ERR_DIMS 12
#define MPI_ERR_ARG 13
#define MPI_ERR_UNKNOWN 14
#define MPI_ERR_TRUNCATE 15
#define MPI_ERR_OTHER 16
#define MPI_ERR_INTERN 17
#define MPI_ERR_PENDING 18
#define MPI_ERR_IN_STATUS 19
#define MPI_ERR_ACCESS 20
#define MPI_ERR_AMODE 21
#define MPI_ERR_ASSERT 22
#define MPI_ERR_BAD_FILE 23
#define MPI_ERR_BASE 24
#define MPI_ERR_CONVERSION 25
#define MPI_ERR_DISP 26
#define MPI_ERR_DUP_DATAREP 27
#define MPI_ERR_FILE_EXISTS 28
#define MPI_ERR_FILE_IN_USE 29
#define MPI_ERR_FILE 30
#define MPI_ERR_INFO_KEY 31
#define MPI_ERR_INFO_NOKEY 32
#define MPI_ERR_INFO_VALUE 33
#define MPI_ERR_INFO 34
#define MPI_ERR_IO 35
#define MPI_ERR_KEYVAL 36
#define MPI_ERR_LOCKTYPE 37
#define MPI_ERR_NAME 38
#define MPI_ERR_NO_MEM 39
#define MPI_ERR_NOT_SAME 40
#define MPI_ERR_NO_SPACE 41
#define MPI_ERR_NO_SUCH_FILE 42
#define MPI_ERR_PORT 43
#define MPI_ERR_QUOTA 44
#define MPI_ERR_READ_ONLY 45
#define MPI_ERR_RMA_ATTACH 46
#define MPI_ERR_RMA_CONFLICT 47
#define MPI_ERR_RMA_RANGE 48
#define MPI_ERR_RMA_SHARED 49
#define MPI_ERR_RMA_SYNC 50
#define MPI_ERR_RMA_FLAVOR 51
#define MPI_ERR_SERVICE 52
#define MPI_ERR_SIZE 53
#define MPI_ERR_SPAWN 54
#define MPI_ERR_UNSUPPORTED_DATAREP 55
#define MPI_ERR_UNSUPPORTED_OPERATION 56
#define MPI_ERR_WIN 57
#define MPI_ERR_LASTCODE 58

#define MPI_ANY_SOURCE (-1)
#define MPI_ANY_TAG (-1)
#define MPI_PROC_NULL (-2)
#define MPI_ROOT (-3)
#define MPI_UNDEFINED (-32000)

#define MPI_BOTTOM ((void *)0)
#define MPI_IN_PLACE ((void *)1)
#define MPI_STATUS_IGNORE ((MPI_Status *)0)
#define MPI_STATUSES_IGNORE ((MPI_Status *)0)
#define MPI_UNWEIGHTED ((int *)4)
#define MPI_WEIGHTS_EMPTY ((int *)8)

#define MPI_MAX_PROCESSOR_NAME 128
#define MPI_MAX_LIBRARY_VERSION_STRING 256
#define MPI_MAX_ERROR_STRING 256
#define MPI_MAX_OBJECT_NAME 128
#define MPI_MAX_INFO_KEY 255
#define MPI_MAX_INFO_VAL 1024
#define MPI_BSEND_OVERHEAD 64

#define MPI_THREAD_SINGLE 0
#define MPI_THREAD_FUNNELED 1
#define MPI_THREAD_SERIALIZED 2
#define MPI_THREAD_MULTIPLE 3

#define MPI_IDENT 0
#define MPI_CONGRUENT 1
#define MPI_SIMILAR 2
#define MPI_UNEQUAL 3

#define MPI_COMM_TYPE_SHARED 1
#define MPI_CART 1
#define MPI_GRAPH 2
#define MPI_DIST_GRAPH 3

#define MPI_COMBINER_NAMED 1
#define MPI_COMBINER_DUP 2
#define MPI_COMBINER_CONTIGUOUS 3
#define MPI_COMBINER_VECTOR 4
#define MPI_COMBINER_HVECTOR 5
#define MPI_COMBINER_INDEXED 6
#define MPI_COMBINER_HINDEXED 7
#define MPI_COMBINER_INDEXED_BLOCK 8
#define MPI_COMBINER_HINDEXED_BLOCK 9
#define MPI_COMBINER_STRUCT 10
#define MPI_COMBINER_SUBARRAY 11
#define MPI_COMBINER_DARRAY 12
#define MPI_COMBINER_F90_REAL 13
#define MPI_COMBINER_F90_COMPLEX 14
#define MPI_COMBINER_F90_INTEGER 15
#define MPI_COMBINER_RESIZED 16
#define MPI_COMBINER_HVECTOR_INTEGER 17
#define MPI_COMBINER_HINDEXED_INTEGER 18
#define MPI_COMBINER_STRUCT_INTEGER 19

#define MPI_ORDER_C 1
#define MPI_ORDER_FORTRAN 2
#define MPI_DISTRIBUTE_BLOCK 1
#define MPI_DISTRIBUTE_CYCLIC 2
#define MPI_DISTRIBUTE_NONE 3
#define MPI_DISTRIBUTE_DFLT_DARG (-1)
#define MPI_TYPECLASS_INTEGER 1
#define MPI_TYPECLASS_REAL 2
#define MPI_TYPECLASS_COMPLEX 3

#define MPI_LOCK_EXCLUSIVE 1
#define MPI_LOCK_SHARED 2
#define MPI_MODE_NOCHECK 1
#define MPI_MODE_NOSTORE 2
#define MPI_MODE_NOPUT 4
#define MPI_MODE_NOPRECEDE 8
#define MPI_MODE_NOSUCCEED 16
#define MPI_WIN_FLAVOR_CREATE 1
#define MPI_WIN_FLAVOR_ALLOCATE 2
#define MPI_WIN_FLAVOR_DYNAMIC 3
#define MPI_WIN_FLAVOR_SHARED 4
#define MPI_WIN_SEPARATE 1
#define MPI_WIN_UNIFIED 2

typedef void MPI_User_function(void *in, void *inout, int *count, MPI_Datatype *datatype);
typedef int MPI_Grequest_query_function(void *extra_state, MPI_Status *status);
typedef int MPI_Grequest_free_function(void *extra_state);
typedef int MPI_Grequest_cancel_function(void *extra_state, int complete);

typedef void MPI_Handler_function(int *handle, int *errorcode, ...);
typedef MPI_Handler_function MPI_Comm_errhandler_function, MPI_Comm_errhandler_fn;
typedef MPI_Handler_function MPI_Win_errhandler_function, MPI_Win_errhandler_fn;

typedef int MPI_Copy_function(int handle, int keyval, void *extra_state, void *value, void *copy, int *flag);
typedef int MPI_Delete_function(int handle, int keyval, void *value, void *extra_state);
typedef MPI_Copy_function MPI_Comm_copy_attr_function, MPI_Type_copy_attr_function, MPI_Win_copy_attr_function;
typedef MPI_Delete_function MPI_Comm_delete_attr_function, MPI_Type_delete_attr_function, MPI_Win_delete_attr_function;

__attribute__((visibility("default"))) MPI_Copy_function martlet_mpi_copy_nothing, martlet_mpi_copy_value;
__attribute__((visibility("default"))) MPI_Delete_function martlet_mpi_delete_nothing;

#define MPI_NULL_COPY_FN martlet_mpi_copy_nothing
#define MPI_DUP_FN martlet_mpi_copy_value
#define MPI_NULL_DELETE_FN martlet_mpi_delete_nothing
#define MPI_COMM_NULL_COPY_FN martlet_mpi_copy_nothing
#define MPI_COMM_DUP_FN martlet_mpi_copy_value
#define MPI_COMM_NULL_DELETE_FN martlet_mpi_delete_nothing
#define MPI_TYPE_NULL_COPY_FN martlet_mpi_copy_nothing
#define MPI_TYPE_DUP_FN martlet_mpi_copy_value
#define MPI_TYPE_NULL_DELETE_FN martlet_mpi_delete_nothing
#define MPI_WIN_NULL_COPY_FN martlet_mpi_copy_nothing
#define MPI_WIN_DUP_FN martlet_mpi_copy_value
#define MPI_WIN_NULL_DELETE_FN martlet_mpi_delete_nothing

/* The simulator's process also holds a real MPI, so these functions have symbols of their own. */
#define MARTLET_MPI(result, name, parameters)                                                         \
    __attribute__((visibility("default"))) result MPI_##name parameters __asm__("__wrap_MPI_" #name); \
    __attribute__((visibility("default"))) result PMPI_##name parameters __asm__("__wrap_PMPI_" #name)

/* The environment */
MARTLET_MPI(int, Init, (int *argc, char ***argv));
MARTLET_MPI(int, Init_thread, (int *argc, char ***argv, int required, int *provided));
MARTLET_MPI(int, Finalize, (void));
MARTLET_MPI(int, Abort, (MPI_Comm comm, int errorcode));
MARTLET_MPI(int, Initialized, (int *flag));
MARTLET_MPI(int, Finalized, (int *flag));
MARTLET_MPI(int, Query_thread, (int *provided));
MARTLET_MPI(int, Is_thread_main, (int *flag));
MARTLET_MPI(int, Get_version, (int *version, int *subversion));
MARTLET_MPI(int, Get_library_version, (char *version, int *resultlen));
MARTLET_MPI(int, Get_processor_name, (char *name, int *resultlen));
MARTLET_MPI(double, Wtime, (void));
MARTLET_MPI(double, Wtick, (void));
MARTLET_MPI(int, Pcontrol, (int level, ...));
MARTLET_MPI(int, Alloc_mem, (MPI_Aint size, MPI_Info info, void *baseptr));
MARTLET_MPI(int, Free_mem, (void *base));

/* Errors */
MARTLET_MPI(int, Error_class, (int errorcode, int *errorclass));
MARTLET_MPI(int, Error_string, (int errorcode, char *string, int *resultlen));
MARTLET_MPI(int, Add_error_class, (int *errorclass));
MARTLET_MPI(int, Add_error_code, (int errorclass, int *errorcode));
MARTLET_MPI(int, Add_error_string, (int errorcode, const char *string));
MARTLET_MPI(int, Comm_create_errhandler, (MPI_Comm_errhandler_function * function, MPI_Errhandler *errhandler));
MARTLET_MPI(int, Win_create_errhandler, (MPI_Win_errhandler_function * function, MPI_Errhandler *errhandler));
MARTLET_MPI(int, Errhandler_free, (MPI_Errhandler * errhandler));
MARTLET_MPI(int, Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler errhandler));
MARTLET_MPI(int, Comm_get_errhandler, (MPI_Comm comm, MPI_Errhandler *errhandler));
MARTLET_MPI(int, Comm_call_errhandler, (MPI_Comm comm, int errorcode));

/* Info objects */
MARTLET_MPI(int, Info_create, (MPI_Info * info));
MARTLET_MPI(int, Info_dup, (MPI_Info info, MPI_Info *newinfo));
MARTLET_MPI(int, Info_free, (MPI_Info * info));
MARTLET_MPI(int, Info_set, (MPI_Info info, const char *key, const char *value));
MARTLET_MPI(int, Info_delete, (MPI_Info info, const char *key));
MARTLET_MPI(int, Info_get, (MPI_Info info, const char *key, int valuelen, char *value, int *flag));
MARTLET_MPI(int, Info_get_valuelen, (MPI_Info info, const char *key, int *valuelen, int *flag));
MARTLET_MPI(int, Info_get_nkeys, (MPI_Info info, int *nkeys));
MARTLET_MPI(int, Info_get_nthkey, (MPI_Info info, int n, char *key));

/* Point-to-point */
MARTLET_MPI(int, Send, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
MARTLET_MPI(int, Ssend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
MARTLET_MPI(int, Bsend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
MARTLET_MPI(int, Rsend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm));
MARTLET_MPI(int, Recv,
            (void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Status *status));
MARTLET_MPI(int, Isend,
            (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Issend,
            (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Ibsend,
            (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Irsend,
            (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Irecv,
            (void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Send_init,
            (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Ssend_init,
            (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Bsend_init,
            (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Rsend_init,
            (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Recv_init,
            (void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Sendrecv,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag, void *recvbuf,
             int recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm, MPI_Status *status));
MARTLET_MPI(int, Sendrecv_replace,
            (void *buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source, int recvtag, MPI_Comm comm,
             MPI_Status *status));
MARTLET_MPI(int, Start, (MPI_Request * request));
MARTLET_MPI(int, Startall, (int count, MPI_Request requests[]));
MARTLET_MPI(int, Buffer_attach, (void *buffer, int size));
MARTLET_MPI(int, Buffer_detach, (void *buffer_addr, int *size));
MARTLET_MPI(int, Probe, (int source, int tag, MPI_Comm comm, MPI_Status *status));
MARTLET_MPI(int, Iprobe, (int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status));
MARTLET_MPI(int, Mprobe, (int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status));
MARTLET_MPI(int, Improbe, (int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message, MPI_Status *status));
MARTLET_MPI(int, Mrecv, (void *buf, int count, MPI_Datatype datatype, MPI_Message *message, MPI_Status *status));
MARTLET_MPI(int, Imrecv, (void *buf, int count, MPI_Datatype datatype, MPI_Message *message, MPI_Request *request));

/* Requests and statuses */
MARTLET_MPI(int, Wait, (MPI_Request * request, MPI_Status *status));
MARTLET_MPI(int, Test, (MPI_Request * request, int *flag, MPI_Status *status));
MARTLET_MPI(int, Waitany, (int count, MPI_Request requests[], int *index, MPI_Status *status));
MARTLET_MPI(int, Testany, (int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status));
MARTLET_MPI(int, Waitall, (int count, MPI_Request requests[], MPI_Status statuses[]));
MARTLET_MPI(int, Testall, (int count, MPI_Request requests[], int *flag, MPI_Status statuses[]));
MARTLET_MPI(int, Waitsome, (int incount, MPI_Request requests[], int *outcount, int indices[], MPI_Status statuses[]));
MARTLET_MPI(int, Testsome, (int incount, MPI_Request requests[], int *outcount, int indices[], MPI_Status statuses[]));
MARTLET_MPI(int, Request_get_status, (MPI_Request request, int *flag, MPI_Status *status));
MARTLET_MPI(int, Cancel, (MPI_Request * request));
MARTLET_MPI(int, Request_free, (MPI_Request * request));
MARTLET_MPI(int, Grequest_start,
            (MPI_Grequest_query_function * query_fn, MPI_Grequest_free_function *free_fn,
             MPI_Grequest_cancel_function *cancel_fn, void *extra_state, MPI_Request *request));
MARTLET_MPI(int, Grequest_complete, (MPI_Request request));
MARTLET_MPI(int, Get_count, (const MPI_Status *status, MPI_Datatype datatype, int *count));
MARTLET_MPI(int, Get_elements, (const MPI_Status *status, MPI_Datatype datatype, int *count));
MARTLET_MPI(int, Get_elements_x, (const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count));
MARTLET_MPI(int, Status_set_elements, (MPI_Status * status, MPI_Datatype datatype, int count));
MARTLET_MPI(int, Status_set_elements_x, (MPI_Status * status, MPI_Datatype datatype, MPI_Count count));
MARTLET_MPI(int, Test_cancelled, (const MPI_Status *status, int *flag));
MARTLET_MPI(int, Status_set_cancelled, (MPI_Status * status, int flag));
MARTLET_MPI(int, Status_c2f, (const MPI_Status *c_status, MPI_Fint *f_status));
MARTLET_MPI(int, Status_f2c, (const MPI_Fint *f_status, MPI_Status *c_status));

/* Datatypes */
MARTLET_MPI(int, Type_contiguous, (int count, MPI_Datatype oldtype, MPI_Datatype *newtype));
MARTLET_MPI(int, Type_vector, (int count, int blocklength, int stride, MPI_Datatype oldtype, MPI_Datatype *newtype));
MARTLET_MPI(int, Type_create_hvector,
            (int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype, MPI_Datatype *newtype));
MARTLET_MPI(int, Type_indexed,
            (int count, const int blocklengths[], const int displacements[], MPI_Datatype oldtype,
             MPI_Datatype *newtype));
MARTLET_MPI(int, Type_create_hindexed,
            (int count, const int blocklengths[], const MPI_Aint displacements[], MPI_Datatype oldtype,
             MPI_Datatype *newtype));
MARTLET_MPI(int, Type_create_indexed_block,
            (int count, int blocklength, const int displacements[], MPI_Datatype oldtype, MPI_Datatype *newtype));
MARTLET_MPI(int, Type_create_hindexed_block,
            (int count, int blocklength, const MPI_Aint displacements[], MPI_Datatype oldtype, MPI_Datatype *newtype));
MARTLET_MPI(int, Type_create_struct,
            (int count, const int blocklengths[], const MPI_Aint displacements[], const MPI_Datatype types[],
             MPI_Datatype *newtype));
MARTLET_MPI(int, Type_create_resized, (MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *newtype));
MARTLET_MPI(int, Type_dup, (MPI_Datatype oldtype, MPI_Datatype *newtype));
MARTLET_MPI(int, Type_commit, (MPI_Datatype * datatype));
MARTLET_MPI(int, Type_free, (MPI_Datatype * datatype));
MARTLET_MPI(int, Type_create_subarray,
            (int ndims, const int sizes[], const int subsizes[], const int starts[], int order, MPI_Datatype oldtype,
             MPI_Datatype *newtype));
MARTLET_MPI(int, Type_create_darray,
            (int size, int rank, int ndims, const int gsizes[], const int distribs[], const int dargs[],
             const int psizes[], int order, MPI_Datatype oldtype, MPI_Datatype *newtype));
MARTLET_MPI(int, Type_size, (MPI_Datatype datatype, int *size));
MARTLET_MPI(int, Type_size_x, (MPI_Datatype datatype, MPI_Count *size));
MARTLET_MPI(int, Type_get_extent, (MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent));
MARTLET_MPI(int, Type_get_true_extent, (MPI_Datatype datatype, MPI_Aint *true_lb, MPI_Aint *true_extent));
MARTLET_MPI(int, Type_extent, (MPI_Datatype datatype, MPI_Aint *extent));
MARTLET_MPI(int, Type_lb, (MPI_Datatype datatype, MPI_Aint *displacement));
MARTLET_MPI(int, Type_ub, (MPI_Datatype datatype, MPI_Aint *displacement));
MARTLET_MPI(int, Type_get_envelope,
            (MPI_Datatype datatype, int *num_integers, int *num_addresses, int *num_datatypes, int *combiner));
MARTLET_MPI(int, Type_get_contents,
            (MPI_Datatype datatype, int max_integers, int max_addresses, int max_datatypes, int integers[],
             MPI_Aint addresses[], MPI_Datatype datatypes[]));
MARTLET_MPI(int, Get_address, (const void *location, MPI_Aint *address));
MARTLET_MPI(MPI_Aint, Aint_add, (MPI_Aint base, MPI_Aint disp));
MARTLET_MPI(MPI_Aint, Aint_diff, (MPI_Aint addr1, MPI_Aint addr2));
MARTLET_MPI(int, Type_match_size, (int typeclass, int size, MPI_Datatype *datatype));
MARTLET_MPI(int, Type_create_f90_integer, (int r, MPI_Datatype *newtype));
MARTLET_MPI(int, Type_create_f90_real, (int p, int r, MPI_Datatype *newtype));
MARTLET_MPI(int, Type_create_f90_complex, (int p, int r, MPI_Datatype *newtype));
MARTLET_MPI(int, Pack,
            (const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf, int outsize, int *position,
             MPI_Comm comm));
MARTLET_MPI(int, Unpack,
            (const void *inbuf, int insize, int *position, void *outbuf, int outcount, MPI_Datatype datatype,
             MPI_Comm comm));
MARTLET_MPI(int, Pack_size, (int incount, MPI_Datatype datatype, MPI_Comm comm, int *size));
MARTLET_MPI(int, Pack_external,
            (const char *datarep, const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf, MPI_Aint outsize,
             MPI_Aint *position));
MARTLET_MPI(int, Unpack_external,
            (const char *datarep, const void *inbuf, MPI_Aint insize, MPI_Aint *position, void *outbuf, int outcount,
             MPI_Datatype datatype));
MARTLET_MPI(int, Pack_external_size, (const char *datarep, int incount, MPI_Datatype datatype, MPI_Aint *size));

/* Operations */
MARTLET_MPI(int, Op_create, (MPI_User_function * function, int commute, MPI_Op *op));
MARTLET_MPI(int, Op_free, (MPI_Op * op));
MARTLET_MPI(int, Op_commutative, (MPI_Op op, int *commute));
MARTLET_MPI(int, Reduce_local, (const void *inbuf, void *inoutbuf, int count, MPI_Datatype datatype, MPI_Op op));

/* Collectives */
MARTLET_MPI(int, Barrier, (MPI_Comm comm));
MARTLET_MPI(int, Ibarrier, (MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Bcast, (void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm));
MARTLET_MPI(int, Ibcast,
            (void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Gather,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
             MPI_Datatype recvtype, int root, MPI_Comm comm));
MARTLET_MPI(int, Igather,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
             MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Gatherv,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
             const int rdispls[], MPI_Datatype recvtype, int root, MPI_Comm comm));
MARTLET_MPI(int, Igatherv,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
             const int rdispls[], MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Scatter,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
             MPI_Datatype recvtype, int root, MPI_Comm comm));
MARTLET_MPI(int, Iscatter,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
             MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Scatterv,
            (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void *recvbuf,
             int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm));
MARTLET_MPI(int, Iscatterv,
            (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void *recvbuf,
             int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Allgather,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
             MPI_Datatype recvtype, MPI_Comm comm));
MARTLET_MPI(int, Iallgather,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
             MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Allgatherv,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
             const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm));
MARTLET_MPI(int, Iallgatherv,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
             const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Alltoall,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
             MPI_Datatype recvtype, MPI_Comm comm));
MARTLET_MPI(int, Ialltoall,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
             MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Alltoallv,
            (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void *recvbuf,
             const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm));
MARTLET_MPI(int, Ialltoallv,
            (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void *recvbuf,
             const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Alltoallw,
            (const void *sendbuf, const int sendcounts[], const int sdispls[], const MPI_Datatype sendtypes[],
             void *recvbuf, const int recvcounts[], const int rdispls[], const MPI_Datatype recvtypes[],
             MPI_Comm comm));
MARTLET_MPI(int, Ialltoallw,
            (const void *sendbuf, const int sendcounts[], const int sdispls[], const MPI_Datatype sendtypes[],
             void *recvbuf, const int recvcounts[], const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Reduce,
            (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root, MPI_Comm comm));
MARTLET_MPI(int, Ireduce,
            (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, int root, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Allreduce,
            (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
MARTLET_MPI(int, Iallreduce,
            (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Reduce_scatter,
            (const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype, MPI_Op op,
             MPI_Comm comm));
MARTLET_MPI(int, Ireduce_scatter,
            (const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype, MPI_Op op,
             MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Reduce_scatter_block,
            (const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
MARTLET_MPI(int, Ireduce_scatter_block,
            (const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Scan,
            (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
MARTLET_MPI(int, Iscan,
            (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Exscan,
            (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
MARTLET_MPI(int, Iexscan,
            (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
             MPI_Request *request));
MARTLET_MPI(int, Neighbor_allgather,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
             MPI_Datatype recvtype, MPI_Comm comm));
MARTLET_MPI(int, Ineighbor_allgather,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
             MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Neighbor_allgatherv,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
             const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm));
MARTLET_MPI(int, Ineighbor_allgatherv,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
             const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Neighbor_alltoall,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
             MPI_Datatype recvtype, MPI_Comm comm));
MARTLET_MPI(int, Ineighbor_alltoall,
            (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf, int recvcount,
             MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Neighbor_alltoallv,
            (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void *recvbuf,
             const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm));
MARTLET_MPI(int, Ineighbor_alltoallv,
            (const void *sendbuf, const int sendcounts[], const int sdispls[], MPI_Datatype sendtype, void *recvbuf,
             const int recvcounts[], const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MARTLET_MPI(int, Neighbor_alltoallw,
            (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[], const MPI_Datatype sendtypes[],
             void *recvbuf, const int recvcounts[], const MPI_Aint rdispls[], const MPI_Datatype recvtypes[],
             MPI_Comm comm));
MARTLET_MPI(int, Ineighbor_alltoallw,
            (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[], const MPI_Datatype sendtypes[],
             void *recvbuf, const int recvcounts[], const MPI_Aint rdispls[], const MPI_Datatype recvtypes[],
             MPI_Comm comm, MPI_Request *request));

/* Groups */
MARTLET_MPI(int, Comm_group, (MPI_Comm comm, MPI_Group *group));
MARTLET_MPI(int, Comm_remote_group, (MPI_Comm comm, MPI_Group *group));
MARTLET_MPI(int, Group_free, (MPI_Group * group));
MARTLET_MPI(int, Group_size, (MPI_Group group, int *size));
MARTLET_MPI(int, Group_rank, (MPI_Group group, int *rank));
MARTLET_MPI(int, Group_compare, (MPI_Group group1, MPI_Group group2, int *result));
MARTLET_MPI(int, Group_translate_ranks, (MPI_Group group1, int n, const int ranks1[], MPI_Group group2, int ranks2[]));
MARTLET_MPI(int, Group_union, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup));
MARTLET_MPI(int, Group_intersection, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup));
MARTLET_MPI(int, Group_difference, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup));
MARTLET_MPI(int, Group_incl, (MPI_Group group, int n, const int ranks[], MPI_Group *newgroup));
MARTLET_MPI(int, Group_excl, (MPI_Group group, int n, const int ranks[], MPI_Group *newgroup));
MARTLET_MPI(int, Group_range_incl, (MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup));
MARTLET_MPI(int, Group_range_excl, (MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup));

/* Communicators */
MARTLET_MPI(int, Comm_rank, (MPI_Comm comm, int *rank));
MARTLET_MPI(int, Comm_size, (MPI_Comm comm, int *size));
MARTLET_MPI(int, Comm_test_inter, (MPI_Comm comm, int *flag));
MARTLET_MPI(int, Comm_remote_size, (MPI_Comm comm, int *size));
MARTLET_MPI(int, Comm_compare, (MPI_Comm comm1, MPI_Comm comm2, int *result));
MARTLET_MPI(int, Comm_set_info, (MPI_Comm comm, MPI_Info info));
MARTLET_MPI(int, Comm_get_info, (MPI_Comm comm, MPI_Info *info_used));
MARTLET_MPI(int, Comm_free, (MPI_Comm * comm));
MARTLET_MPI(int, Comm_disconnect, (MPI_Comm * comm));
MARTLET_MPI(int, Comm_get_parent, (MPI_Comm * parent));
MARTLET_MPI(int, Comm_dup, (MPI_Comm comm, MPI_Comm *newcomm));
MARTLET_MPI(int, Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm));
MARTLET_MPI(int, Comm_idup, (MPI_Comm comm, MPI_Comm *newcomm, MPI_Request *request));
MARTLET_MPI(int, Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm *newcomm));
MARTLET_MPI(int, Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *newcomm));
MARTLET_MPI(int, Comm_split, (MPI_Comm comm, int color, int key, MPI_Comm *newcomm));
MARTLET_MPI(int, Comm_split_type, (MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm));
MARTLET_MPI(int, Intercomm_create,
            (MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm, int remote_leader, int tag,
             MPI_Comm *newintercomm));
MARTLET_MPI(int, Intercomm_merge, (MPI_Comm intercomm, int high, MPI_Comm *newintracomm));

/* Attributes and names */
MARTLET_MPI(int, Comm_create_keyval,
            (MPI_Copy_function * copy_fn, MPI_Delete_function *delete_fn, int *keyval, void *extra_state));
MARTLET_MPI(int, Comm_free_keyval, (int *keyval));
MARTLET_MPI(int, Comm_set_attr, (MPI_Comm comm, int keyval, void *value));
MARTLET_MPI(int, Comm_get_attr, (MPI_Comm comm, int keyval, void *value, int *flag));
MARTLET_MPI(int, Comm_delete_attr, (MPI_Comm comm, int keyval));
MARTLET_MPI(int, Type_create_keyval,
            (MPI_Copy_function * copy_fn, MPI_Delete_function *delete_fn, int *keyval, void *extra_state));
MARTLET_MPI(int, Type_free_keyval, (int *keyval));
MARTLET_MPI(int, Type_set_attr, (MPI_Datatype datatype, int keyval, void *value));
MARTLET_MPI(int, Type_get_attr, (MPI_Datatype datatype, int keyval, void *value, int *flag));
MARTLET_MPI(int, Type_delete_attr, (MPI_Datatype datatype, int keyval));
MARTLET_MPI(int, Win_create_keyval,
            (MPI_Copy_function * copy_fn, MPI_Delete_function *delete_fn, int *keyval, void *extra_state));
MARTLET_MPI(int, Win_free_keyval, (int *keyval));
MARTLET_MPI(int, Win_set_attr, (MPI_Win win, int keyval, void *value));
MARTLET_MPI(int, Win_get_attr, (MPI_Win win, int keyval, void *value, int *flag));
MARTLET_MPI(int, Win_delete_attr, (MPI_Win win, int keyval));
MARTLET_MPI(int, Comm_set_name, (MPI_Comm comm, const char *name));
MARTLET_MPI(int, Comm_get_name, (MPI_Comm comm, char *name, int *resultlen));
MARTLET_MPI(int, Type_set_name, (MPI_Datatype datatype, const char *name));
MARTLET_MPI(int, Type_get_name, (MPI_Datatype datatype, char *name, int *resultlen));
MARTLET_MPI(int, Win_set_name, (MPI_Win win, const char *name));
MARTLET_MPI(int, Win_get_name, (MPI_Win win, char *name, int *resultlen));

/* Topologies */
MARTLET_MPI(int, Topo_test, (MPI_Comm comm, int *status));
MARTLET_MPI(int, Cart_create,
            (MPI_Comm comm_old, int ndims, const int dims[], const int periods[], int reorder, MPI_Comm *comm_cart));
MARTLET_MPI(int, Cart_map, (MPI_Comm comm, int ndims, const int dims[], const int periods[], int *newrank));
MARTLET_MPI(int, Cart_sub, (MPI_Comm comm, const int remain_dims[], MPI_Comm *newcomm));
MARTLET_MPI(int, Cartdim_get, (MPI_Comm comm, int *ndims));
MARTLET_MPI(int, Cart_get, (MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[]));
MARTLET_MPI(int, Cart_coords, (MPI_Comm comm, int rank, int maxdims, int coords[]));
MARTLET_MPI(int, Cart_rank, (MPI_Comm comm, const int coords[], int *rank));
MARTLET_MPI(int, Cart_shift, (MPI_Comm comm, int direction, int disp, int *rank_source, int *rank_dest));
MARTLET_MPI(int, Dims_create, (int nnodes, int ndims, int dims[]));
MARTLET_MPI(int, Graph_create,
            (MPI_Comm comm_old, int nnodes, const int index[], const int edges[], int reorder, MPI_Comm *comm_graph));
MARTLET_MPI(int, Graph_map, (MPI_Comm comm, int nnodes, const int index[], const int edges[], int *newrank));
MARTLET_MPI(int, Graphdims_get, (MPI_Comm comm, int *nnodes, int *nedges));
MARTLET_MPI(int, Graph_get, (MPI_Comm comm, int maxindex, int maxedges, int index[], int edges[]));
MARTLET_MPI(int, Graph_neighbors_count, (MPI_Comm comm, int rank, int *nneighbors));
MARTLET_MPI(int, Graph_neighbors, (MPI_Comm comm, int rank, int maxneighbors, int neighbors[]));
MARTLET_MPI(int, Dist_graph_create_adjacent,
            (MPI_Comm comm_old, int indegree, const int *sources, const int *sourceweights, int outdegree,
             const int *destinations, const int *destweights, MPI_Info info, int reorder, MPI_Comm *comm_dist_graph));
MARTLET_MPI(int, Dist_graph_create,
            (MPI_Comm comm_old, int n, const int *sources, const int *degrees, const int *destinations,
             const int *weights, MPI_Info info, int reorder, MPI_Comm *comm_dist_graph));
MARTLET_MPI(int, Dist_graph_neighbors_count, (MPI_Comm comm, int *indegree, int *outdegree, int *weighted));
MARTLET_MPI(int, Dist_graph_neighbors,
            (MPI_Comm comm, int maxindegree, int *sources, int *sourceweights, int maxoutdegree, int *destinations,
             int *destweights));

/* One-sided communication */
MARTLET_MPI(int, Win_get_group, (MPI_Win win, MPI_Group *group));
MARTLET_MPI(int, Win_set_info, (MPI_Win win, MPI_Info info));
MARTLET_MPI(int, Win_get_info, (MPI_Win win, MPI_Info *info_used));
MARTLET_MPI(int, Win_set_errhandler, (MPI_Win win, MPI_Errhandler errhandler));
MARTLET_MPI(int, Win_get_errhandler, (MPI_Win win, MPI_Errhandler *errhandler));
MARTLET_MPI(int, Win_call_errhandler, (MPI_Win win, int errorcode));
MARTLET_MPI(int, Win_create, (void *base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, MPI_Win *win));
MARTLET_MPI(int, Win_allocate,
            (MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win));
MARTLET_MPI(int, Win_allocate_shared,
            (MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win));
MARTLET_MPI(int, Win_shared_query, (MPI_Win win, int rank, MPI_Aint *size, int *disp_unit, void *baseptr));
MARTLET_MPI(int, Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win *win));
MARTLET_MPI(int, Win_attach, (MPI_Win win, void *base, MPI_Aint size));
MARTLET_MPI(int, Win_detach, (MPI_Win win, const void *base));
MARTLET_MPI(int, Win_free, (MPI_Win * win));
MARTLET_MPI(int, Put,
            (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win));
MARTLET_MPI(int, Rput,
            (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win, MPI_Request *request));
MARTLET_MPI(int, Get,
            (void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank, MPI_Aint target_disp,
             int target_count, MPI_Datatype target_datatype, MPI_Win win));
MARTLET_MPI(int, Rget,
            (void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank, MPI_Aint target_disp,
             int target_count, MPI_Datatype target_datatype, MPI_Win win, MPI_Request *request));
MARTLET_MPI(int, Accumulate,
            (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win));
MARTLET_MPI(int, Raccumulate,
            (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Op op, MPI_Win win,
             MPI_Request *request));
MARTLET_MPI(int, Get_accumulate,
            (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, void *result_addr,
             int result_count, MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp, int target_count,
             MPI_Datatype target_datatype, MPI_Op op, MPI_Win win));
MARTLET_MPI(int, Rget_accumulate,
            (const void *origin_addr, int origin_count, MPI_Datatype origin_datatype, void *result_addr,
             int result_count, MPI_Datatype result_datatype, int target_rank, MPI_Aint target_disp, int target_count,
             MPI_Datatype target_datatype, MPI_Op op, MPI_Win win, MPI_Request *request));
MARTLET_MPI(int, Fetch_and_op,
            (const void *origin_addr, void *result_addr, MPI_Datatype datatype, int target_rank, MPI_Aint target_disp,
             MPI_Op op, MPI_Win win));
MARTLET_MPI(int, Compare_and_swap,
            (const void *origin_addr, const void *compare_addr, void *result_addr, MPI_Datatype datatype,
             int target_rank, MPI_Aint target_disp, MPI_Win win));
MARTLET_MPI(int, Win_fence, (int assertion, MPI_Win win));
MARTLET_MPI(int, Win_post, (MPI_Group group, int assertion, MPI_Win win));
MARTLET_MPI(int, Win_start, (MPI_Group group, int assertion, MPI_Win win));
MARTLET_MPI(int, Win_complete, (MPI_Win win));
MARTLET_MPI(int, Win_wait, (MPI_Win win));
MARTLET_MPI(int, Win_test, (MPI_Win win, int *flag));
MARTLET_MPI(int, Win_lock, (int lock_type, int rank, int assertion, MPI_Win win));
MARTLET_MPI(int, Win_unlock, (int rank, MPI_Win win));
MARTLET_MPI(int, Win_lock_all, (int assertion, MPI_Win win));
MARTLET_MPI(int, Win_unlock_all, (MPI_Win win));
MARTLET_MPI(int, Win_flush, (int rank, MPI_Win win));
MARTLET_MPI(int, Win_flush_local, (int rank, MPI_Win win));
MARTLET_MPI(int, Win_flush_all, (MPI_Win win));
MARTLET_MPI(int, Win_flush_local_all, (MPI_Win win));
MARTLET_MPI(int, Win_sync, (MPI_Win win));

/* Handles for Fortran */
MARTLET_MPI(MPI_Fint, Comm_c2f, (MPI_Comm handle));
MARTLET_MPI(MPI_Comm, Comm_f2c, (MPI_Fint handle));
MARTLET_MPI(MPI_Fint, Group_c2f, (MPI_Group handle));
MARTLET_MPI(MPI_Group, Group_f2c, (MPI_Fint handle));
MARTLET_MPI(MPI_Fint, Type_c2f, (MPI_Datatype handle));
MARTLET_MPI(MPI_Datatype, Type_f2c, (MPI_Fint handle));
MARTLET_MPI(MPI_Fint, Op_c2f, (MPI_Op handle));
MARTLET_MPI(MPI_Op, Op_f2c, (MPI_Fint handle));
MARTLET_MPI(MPI_Fint, Errhandler_c2f, (MPI_Errhandler handle));
MARTLET_MPI(MPI_Errhandler, Errhandler_f2c, (MPI_Fint handle));
MARTLET_MPI(MPI_Fint, Info_c2f, (MPI_Info handle));
MARTLET_MPI(MPI_Info, Info_f2c, (MPI_Fint handle));
MARTLET_MPI(MPI_Fint, Request_c2f, (MPI_Request handle));
MARTLET_MPI(MPI_Request, Request_f2c, (MPI_Fint handle));
MARTLET_MPI(MPI_Fint, Message_c2f, (MPI_Message handle));
MARTLET_MPI(MPI_Message, Message_f2c, (MPI_Fint handle));
MARTLET_MPI(MPI_Fint, Win_c2f, (MPI_Win handle));
MARTLET_MPI(MPI_Win, Win_f2c, (MPI_Fint handle));

/* Synonyms, most of them from MPI-1 */
MARTLET_MPI(int, Errhandler_create, (MPI_Comm_errhandler_function * function, MPI_Errhandler *errhandler));
MARTLET_MPI(int, Errhandler_set, (MPI_Comm comm, MPI_Errhandler errhandler));
MARTLET_MPI(int, Errhandler_get, (MPI_Comm comm, MPI_Errhandler *errhandler));
MARTLET_MPI(int, Type_hvector,
            (int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype, MPI_Datatype *newtype));
MARTLET_MPI(int, Type_hindexed,
            (int count, const int blocklengths[], const MPI_Aint displacements[], MPI_Datatype oldtype,
             MPI_Datatype *newtype));
MARTLET_MPI(int, Type_struct,
            (int count, const int blocklengths[], const MPI_Aint displacements[], const MPI_Datatype types[],
             MPI_Datatype *newtype));
MARTLET_MPI(int, Type_get_extent_x, (MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent));
MARTLET_MPI(int, Type_get_true_extent_x, (MPI_Datatype datatype, MPI_Aint *true_lb, MPI_Aint *true_extent));
MARTLET_MPI(int, Address, (const void *location, MPI_Aint *address));
MARTLET_MPI(int, Keyval_create,
            (MPI_Copy_function * copy_fn, MPI_Delete_function *delete_fn, int *keyval, void *extra_state));
MARTLET_MPI(int, Keyval_free, (int *keyval));
MARTLET_MPI(int, Attr_put, (MPI_Comm comm, int keyval, void *value));
MARTLET_MPI(int, Attr_get, (MPI_Comm comm, int keyval, void *value, int *flag));
MARTLET_MPI(int, Attr_delete, (MPI_Comm comm, int keyval));

#undef MARTLET_MPI

/* What is not simulated is declared, so that a program compiles if it only mentions it. A call fails to link. */
typedef int MPI_File;
typedef MPI_Handler_function MPI_File_errhandler_function, MPI_File_errhandler_fn;

#define MPI_FILE_NULL 0
#define MPI_MODE_CREATE 0x20
#define MPI_MODE_RDONLY 0x40
#define MPI_MODE_WRONLY 0x80
#define MPI_MODE_RDWR 0x100
#define MPI_MODE_DELETE_ON_CLOSE 0x200
#define MPI_MODE_UNIQUE_OPEN 0x400
#define MPI_MODE_EXCL 0x800
#define MPI_MODE_APPEND 0x1000
#define MPI_MODE_SEQUENTIAL 0x2000
#define MPI_SEEK_SET 0
#define MPI_SEEK_CUR 1
#define MPI_SEEK_END 2
#define MPI_DISPLACEMENT_CURRENT (-1)
#define MPI_MAX_DATAREP_STRING 128
#define MPI_MAX_PORT_NAME 256
#define MPI_ARGV_NULL ((char **)0)
#define MPI_ARGVS_NULL ((char ***)0)
#define MPI_ERRCODES_IGNORE ((int *)0)
#define MPI_File_c2f(handle) ((MPI_Fint)(handle))
#define MPI_File_f2c(handle) ((MPI_File)(handle))

extern int MPI_File_open(MPI_Comm, ...), MPI_File_close(MPI_File *), MPI_File_delete(const char *, ...),
    MPI_File_create_errhandler(MPI_File_errhandler_function *, ...), MPI_Comm_spawn(const char *, ...),
    MPI_Comm_spawn_multiple(int, ...), MPI_Comm_accept(const char *, ...), MPI_Comm_connect(const char *, ...),
    MPI_Comm_join(int, ...), MPI_Open_port(MPI_Info, ...), MPI_Close_port(const char *),
    MPI_Publish_name(const char *, ...), MPI_Unpublish_name(const char *, ...), MPI_Lookup_name(const char *, ...);

typedef int martlet_file_call(MPI_File, ...);
extern martlet_file_call MPI_File_call_errhandler, MPI_File_get_amode, MPI_File_get_atomicity, MPI_File_get_byte_offset,
    MPI_File_get_errhandler, MPI_File_get_group, MPI_File_get_info, MPI_File_get_position, MPI_File_get_position_shared,
    MPI_File_get_size, MPI_File_get_type_extent, MPI_File_get_view, MPI_File_preallocate, MPI_File_seek,
    MPI_File_seek_shared, MPI_File_set_atomicity, MPI_File_set_errhandler, MPI_File_set_info, MPI_File_set_size,
    MPI_File_set_view, MPI_File_sync, MPI_File_read, MPI_File_read_all, MPI_File_read_all_begin, MPI_File_read_all_end,
    MPI_File_read_at, MPI_File_read_at_all, MPI_File_read_at_all_begin, MPI_File_read_at_all_end, MPI_File_read_ordered,
    MPI_File_read_ordered_begin, MPI_File_read_ordered_end, MPI_File_read_shared, MPI_File_iread, MPI_File_iread_all,
    MPI_File_iread_at, MPI_File_iread_at_all, MPI_File_iread_shared, MPI_File_write, MPI_File_write_all,
    MPI_File_write_all_begin, MPI_File_write_all_end, MPI_File_write_at, MPI_File_write_at_all,
    MPI_File_write_at_all_begin, MPI_File_write_at_all_end, MPI_File_write_ordered, MPI_File_write_ordered_begin,
    MPI_File_write_ordered_end, MPI_File_write_shared, MPI_File_iwrite, MPI_File_iwrite_all, MPI_File_iwrite_at,
    MPI_File_iwrite_at_all, MPI_File_iwrite_shared;

#ifdef __cplusplus
}
#endif

#endif
