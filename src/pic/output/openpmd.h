/* A step as a file of openPMD 1.1, with the ED-PIC extension. */
#ifndef MARTLET_PIC_OUTPUT_OPENPMD_H
#define MARTLET_PIC_OUTPUT_OPENPMD_H

#include "pic/simulation.h"

/* Call it before MPI starts. HDF5 then does not tidy up as the program ends, where it crashes if a disk was full. */
void openpmd_prepare(void);

/* Refuses a deck that asks for openPMD from a build that has no HDF5. */
martlet_status openpmd_check(const pic_deck *deck);

/* Collective, on a settled simulation. FOLDER/openpmd/data_STEP.h5 appears only when it is whole. */
martlet_status openpmd_write(pic_simulation *simulation, const char *folder);

#endif
