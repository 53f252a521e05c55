/* The reader of HPL's input file. See docs/linpack.md for what it accepts. */
#ifndef MARTLET_LINPACK_HPL_DAT_H
#define MARTLET_LINPACK_HPL_DAT_H

#include "linpack/suite.h"

martlet_status hpl_dat_read(const char *path, lu_suite *suite);

/* Cuts up `text` in place. `path` is for messages. */
martlet_status hpl_dat_parse(const char *path, char *text, lu_suite *suite);

#endif
