#include "node/plugin.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

martlet_status plugin_load(const char *name, const plugin_table **table)
{
    Dl_info base = {.dli_fname = ""};
    dladdr((void *)status_set_message, &base);
    char folder[PATH_MAX / 2];
    char path[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", base.dli_fname);
    snprintf(path, sizeof path, "%s/martlet-%s.so", dirname(folder), name);
    if (access(path, F_OK) != 0)
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "this build has no \"%s\" plug-in; cuda and opencl are built where their toolkits are "
                            "installed, and cpu and all need none",
                            name);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the %s driver or its libraries are not installed here (%s)", name,
                            dlerror());
    *table = dlsym(library, "martlet_plugin");
    if (!*table || (*table)->abi != PLUGIN_ABI)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s was built for another version of Martlet; build it again", path);
    return MARTLET_OK;
}
