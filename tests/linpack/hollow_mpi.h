/* Through MPI's profiling interface: lets a NULL buffer stand for a message, as a simulator would, and counts them. */
#ifndef MARTLET_TESTS_HOLLOW_MPI_H
#define MARTLET_TESTS_HOLLOW_MPI_H

#include <stdint.h>

/* Of this rank's point-to-point messages. */
typedef struct {
    int64_t bytes_sent, bytes_received, largest_message;
    uint64_t destinations; /* a bit for each rank */
} traffic_count;

extern traffic_count traffic;

#endif
