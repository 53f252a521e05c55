#include "cli/catalogue.h"

#include <string.h>

/* The build reads this table, and makes a program and a man page for each line. */
const catalogue_entry catalogue[] = {
    {"linpack", "Solve a dense system and report the rate, as HPL does"},
    {"pic", "Simulate a plasma by the particle-in-cell method"},
    {"sim", "Run an MPI program on a simulated machine"},
    {"calibrate", "Measure this machine, and write it as a machine file"},
    {"predict", "Run Linpack or a plasma deck on a simulated machine"},
    {"report", "Make one self-contained page from records"},
    {"survey", "Measure this machine, predict a bigger one, and make a page of it"},
    {"energy", "Measure the time and energy of any program"},
    {"sweep", "Run a program over cores and clocks, and find the setting of least energy"},
    {"zplot", "Plot energy against performance, fit a model, and recommend a setting"},
    {"green500", "Work out a Linpack run's Green500 power from a meter's trace"},
    {"devices", "Show each rank's cores, binding, kernels, accelerators and measured rates"},
    {0},
};

const catalogue_entry *catalogue_find(const char *name)
{
    for (const catalogue_entry *entry = catalogue; entry->name; entry++)
        if (strcmp(name, entry->name) == 0)
            return entry;
    return NULL;
}
