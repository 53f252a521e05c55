/* Accelerators of known speed and link rate. They hold no data, and work against a clock that the test advances. */
#ifndef MARTLET_TESTS_PACED_PLUGIN_H
#define MARTLET_TESTS_PACED_PLUGIN_H

#include "node/plugin.h"

enum { PACED_DEVICES = 2, PACED_TICKS = 1 << 22 };

typedef struct {
    double rate, link; /* the test sets these before it opens the device */
    double flops;
    unsigned char activity[PACED_TICKS]; /* bit s is set for each tick in which stream s was at work */
} paced_device;

/* What the plug-in's table really is. */
typedef struct {
    plugin_table table;
    double now, tick;
    paced_device *devices[PACED_DEVICES];
} paced_plugin;

#endif
