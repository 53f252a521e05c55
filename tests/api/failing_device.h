/* The plug-in "blank", made into another one whose copies and kernels begin to fail when the test says. */
#ifndef MARTLET_TESTS_API_FAILING_DEVICE_H
#define MARTLET_TESTS_API_FAILING_DEVICE_H

#include "node/plugin.h"
#include "support/test.h"

#include <stdatomic.h>

static const plugin_table *real_plugin;
static _Atomic int64_t operations_left = INT64_MAX;

static martlet_status spend_operation(void)
{
    return operations_left-- > 0 ? MARTLET_OK : MARTLET_FAIL(MARTLET_FAILED, "it fell off the bus");
}

static martlet_status copy_or_fail(plugin_device *device, stream_id stream, const plugin_copy *copy, bool to_device)
{
    MARTLET_TRY(spend_operation());
    return real_plugin->copy(device, stream, copy, to_device);
}

static martlet_status launch_or_fail(plugin_device *device, stream_id stream, const plugin_launch *launch)
{
    MARTLET_TRY(spend_operation());
    return real_plugin->launch(device, stream, launch);
}

/* Returns whether this build has the other plug-in. */
static inline bool make_failing_device(const char *name)
{
    const plugin_table *blank = NULL;
    assert_ok(plugin_load("blank", &blank));
    if (plugin_load(name, &real_plugin) != MARTLET_OK)
        return false;
    plugin_table *table = (plugin_table *)blank;
    *table = *real_plugin;
    table->copy = copy_or_fail;
    table->launch = launch_or_fail;
    return true;
}

#define assert_device_failed(call) check_status(call, MARTLET_FAILED, "fell off the bus", __FILE__, __LINE__)

#endif
