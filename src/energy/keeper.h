/*
 * A process between this one and a program that it runs. It adopts the program's orphans. If the run is interrupted,
 * or this process dies, it ends them all. Nothing else about the program changes: not its group, nor its terminal.
 */
#ifndef MARTLET_ENERGY_KEEPER_H
#define MARTLET_ENERGY_KEEPER_H

#include <sys/types.h>

typedef struct {
    pid_t keeper; /* a child, which exits with the program's status as a shell gives it, and counts its time */
    pid_t program;
} kept_program;

/* The keeper calls `spawn`. Both give an errno. SIGCHLD and the ending signals must be blocked. */
int keeper_start(int (*spawn)(const void *context, pid_t *program), const void *context, kept_program *kept);

/* Tells the keeper that what the program leaves running is to be ended. */
void keeper_note_interruption(const kept_program *kept);

/* From a status of wait's. */
int shell_status(int status);

#endif
