#include "node/plugin.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The commands' base library is in the plug-ins' folder, and libmartlet is just above it. */
static bool find_plugin(const char *name, char path[PATH_MAX])
{
    Dl_info base = {.dli_fname = ""};
    dladdr((void *)status_set_message, &base);
    char library[PATH_MAX / 2];
    snprintf(library, sizeof library, "%s", base.dli_fname);
    const char *within = strstr(basename(library), "libmartlet.") ? "martlet/" : "";
    snprintf(path, PATH_MAX, "%s/%smartlet-%s.so", dirname(library), within, name);
    return access(path, F_OK) == 0;
}

martlet_status plugin_load(const char *name, const plugin_table **table)
{
    char path[PATH_MAX];
    if (!find_plugin(name, path))
        return MARTLET_FAIL(MARTLET_BAD_INPUT,
                            "this build has no \"%s\" plug-in; cuda and opencl are built where their toolkits are "
                            "installed, and cpu and all need none",
                            name);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "the %s driver or its libraries are not installed here (%s)", name,
                            dlerror());
    *table = dlsym(library, "martlet_plugin");
    const char *(**host)(void) = dlsym(library, "martlet_plugin_host");
    if (!host || !*table || (*table)->abi != PLUGIN_ABI)
        return MARTLET_FAIL(MARTLET_BAD_INPUT, "%s was built for another version of Martlet; build it again", path);
    *host = martlet_message;
    return MARTLET_OK;
}
