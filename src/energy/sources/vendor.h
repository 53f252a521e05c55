/* Vendors' libraries, which are loaded only where they are installed. */
#ifndef MARTLET_ENERGY_VENDOR_H
#define MARTLET_ENERGY_VENDOR_H

#include <dlfcn.h>

/* Points a function pointer at a library's symbol, and gives NULL if there is none. */
#define VENDOR_BIND(library, pointer, symbol) ((pointer) = (__typeof__(pointer))dlsym(library, symbol))

/* It stays loaded, since a driver's threads may outlive its shutdown. */
static inline void *vendor_load(const char *name)
{
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

#endif
