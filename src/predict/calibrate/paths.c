/* Ping-pong between two ranks, while the rest sleep. */
#include "base/memory.h"
#include "energy/median.h"
#include "node/message.h"
#include "predict/calibrate/calibration.h"

#include <math.h>
#include <stdlib.h>

/* Long messages take turns through a buffer, so that they come from memory and not from a cache. */
enum { SHORT_BYTES = 8, LONG_BYTES = 2 << 20, BUFFER_BYTES = 64 << 20, TRIPS = 101 };

static double one_way_seconds(MPI_Comm world, int peer, char *buffer, int bytes)
{
    double seconds[TRIPS];
    for (int64_t trip = 0; trip < TRIPS; trip++) {
        double began = MPI_Wtime();
        for (int leg = 0; leg < 2; leg++) {
            char *data = buffer + (2 * trip + leg) * bytes % BUFFER_BYTES;
            if ((leg == 0) == (peer != 0))
                MPI_Send(data, bytes, MPI_BYTE, peer, 0, world);
            else
                MPI_Recv(data, bytes, MPI_BYTE, peer, 0, world, MPI_STATUS_IGNORE);
        }
        seconds[trip] = (MPI_Wtime() - began) / 2;
    }
    return median(seconds, TRIPS);
}

martlet_status calibrate_path(MPI_Comm world, int other, machine_path *path)
{
    int rank = comm_rank(world);
    bool takes_part = rank == 0 || rank == other;
    char *buffer = NULL;
    martlet_status status = message_agree(world, takes_part ? MEMORY_NEW(buffer, BUFFER_BYTES) : MARTLET_OK);
    if (status == MARTLET_OK && takes_part) {
        int peer = rank == 0 ? other : 0;
        path->latency = one_way_seconds(world, peer, buffer, SHORT_BYTES);
        double whole = one_way_seconds(world, peer, buffer, LONG_BYTES);
        path->bandwidth = LONG_BYTES / fmax(whole - path->latency, whole / 2);
    }
    free(buffer);
    message_rest(world);
    return status;
}
