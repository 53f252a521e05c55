#include "pic/output/mesh_reader.h"

#include "base/memory.h"
#include "node/message.h"

#include <stdlib.h>

static martlet_status allocate(mesh_reader *reader)
{
    const pic_plan *plan = reader->simulation->plan;
    compute_device *device = plan->backend.device;
    int64_t most = max64(plan->domain.cells, pencil_values(&reader->layout));
    MARTLET_TRY(MEMORY_NEW(reader->values, most));
    MARTLET_TRY(MEMORY_NEW(reader->spare, most));
    return device->ops->allocate(device, plan->domain.cells * (int64_t)sizeof(cell_sample), &reader->samples);
}

martlet_status mesh_reader_open(pic_simulation *simulation, mesh_reader *reader)
{
    const pic_plan *plan = simulation->plan;
    *reader = (mesh_reader){simulation, pencil_layout_create(&plan->tiling, 0, plan->comm)};
    MARTLET_TRY(pencil_route_create(&plan->domain, 0, plan->comm, &reader->route));
    MARTLET_TRY(message_agree(plan->comm, allocate(reader)));
    simulation_sample(simulation, NULL, reader->samples);
    return MARTLET_OK;
}

void mesh_reader_close(mesh_reader *reader)
{
    compute_device *device = reader->simulation->plan->backend.device;
    device->ops->release(device, &reader->samples);
    pencil_route_destroy(&reader->route);
    free(reader->values);
    free(reader->spare);
}

const float *mesh_read_field(mesh_reader *reader, int component)
{
    const cell_sample *samples = reader->samples.host;
    for (int64_t i = 0; i < reader->simulation->plan->domain.cells; i++)
        reader->values[i] = sample_value(&samples[i], component);
    pencil_route_move(&reader->route, false, reader->values, reader->spare);
    float *lines = (float *)reader->spare;
    for (int64_t i = 0; i < pencil_values(&reader->layout); i++)
        lines[i] = crealf(reader->values[i]);
    return lines;
}

const float *mesh_read_moment(mesh_reader *reader, pic_moment moment)
{
    simulation_sample(reader->simulation, &moment, reader->samples);
    return mesh_read_field(reader, FIELD_COMPONENTS);
}
