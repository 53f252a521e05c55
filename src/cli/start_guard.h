/*
 * OpenBLAS maps 128 MiB for each thread as it is loaded, and tries for ever if ulimit -v forbids that. So under such
 * a limit, a program that links this guard gives up if it spends a second of processor time before main.
 */
#ifndef MARTLET_CLI_START_GUARD_H
#define MARTLET_CLI_START_GUARD_H

void start_guard_dismiss(void);

#endif
