#ifndef MARTLET_TESTS_FUZZ_STUDY_H
#define MARTLET_TESTS_FUZZ_STUDY_H

#include "energy/import/import.h"

/* Imports a file, and for some, does all else that martlet zplot would, short of running gnuplot. */
void study_file(const char *path, const import_options *options);

#endif
