/* martlet-mpicc and martlet-mpicxx: martlet cc and martlet c++ as single words, for build systems. */
#include "cli/compiler.h"

int main(int argc, const char **argv)
{
    return compiler_main(IS_CXX, argc, argv);
}
