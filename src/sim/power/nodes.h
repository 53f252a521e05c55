/*
 * What the nodes draw, by the machine file's models. Every node of the machine draws its base power, and that of its
 * idle accelerators. A node's cores are shared equally among its ranks, and are busy while their rank is not waiting.
 */
#ifndef MARTLET_SIM_POWER_NODES_H
#define MARTLET_SIM_POWER_NODES_H

#include "sim/engine/time.h"

void node_power_open(void);
void node_power_close(void);

/* Over a length of time in which each rank was busy for so long. NaN unless every kind of node has a model. */
double node_power_joules(sim_time length, const sim_time *busy_of_rank);

#endif
