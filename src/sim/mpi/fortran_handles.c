/* A handle is the same integer in C and in Fortran. */
#include "sim/mpi/call.h"

MPI_Fint MPI_Comm_c2f(MPI_Comm handle)
{
    return handle;
}

SYNONYM(Comm_f2c, Comm_c2f);
SYNONYM(Group_c2f, Comm_c2f);
SYNONYM(Group_f2c, Comm_c2f);
SYNONYM(Type_c2f, Comm_c2f);
SYNONYM(Type_f2c, Comm_c2f);
SYNONYM(Op_c2f, Comm_c2f);
SYNONYM(Op_f2c, Comm_c2f);
SYNONYM(Errhandler_c2f, Comm_c2f);
SYNONYM(Errhandler_f2c, Comm_c2f);
SYNONYM(Info_c2f, Comm_c2f);
SYNONYM(Info_f2c, Comm_c2f);
SYNONYM(Request_c2f, Comm_c2f);
SYNONYM(Request_f2c, Comm_c2f);
SYNONYM(Message_c2f, Comm_c2f);
SYNONYM(Message_f2c, Comm_c2f);
SYNONYM(Win_c2f, Comm_c2f);
SYNONYM(Win_f2c, Comm_c2f);
