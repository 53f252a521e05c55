/* The shared objects in memory, as the loader has laid them out. */
#ifndef MARTLET_SIM_PROGRAM_OBJECTS_H
#define MARTLET_SIM_PROGRAM_OBJECTS_H

#include <link.h>
#include <stdbool.h>

typedef struct dl_phdr_info loaded_object;

loaded_object object_holding(const void *address);
bool object_holds(const loaded_object *object, const void *address);

/* Each gives every rank its own copy. */
void object_privatise_globals(const loaded_object *object);
void object_privatise_thread_locals(const loaded_object *object);

/* Points the object's references at other definitions, wherever `better` has one. It returns NULL for the rest. */
void object_rebind(const loaded_object *object, void *(*better)(const char *symbol));

#endif
