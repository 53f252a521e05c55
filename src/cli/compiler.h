/* martlet cc and martlet c++: the system's compiler, building for the simulator. */
#ifndef MARTLET_CLI_COMPILER_H
#define MARTLET_CLI_COMPILER_H

#include <stdbool.h>

/* Takes the arguments after argv[0]. Becomes the compiler, or returns an exit status. */
int compiler_main(bool is_cxx, int argc, const char **argv);

#endif
