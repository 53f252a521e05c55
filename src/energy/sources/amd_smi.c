/* AMD GPUs, through AMD SMI: a count, times a resolution in microjoules. */
#include "energy/sources/source.h"
#include "energy/sources/vendor.h"

#include <math.h>
#include <stdlib.h>

enum { INIT_AMD_GPUS = 1 << 1, MOST_HANDLES = 64 };

typedef struct {
    int (*shut_down)(void);
    int (*sockets)(uint32_t *count, void **sockets);
    int (*processors)(void *socket, uint32_t *count, void **processors);
    int (*energy)(void *processor, uint64_t *count, float *resolution, uint64_t *timestamp);
} amd_smi_library;

static amd_smi_library *amd_smi_open(void)
{
    int (*start)(uint64_t flags) = NULL;
    void *library = vendor_load("libamd_smi.so");
    amd_smi_library *smi = library ? calloc(1, sizeof *smi) : NULL;
    if (smi && VENDOR_BIND(library, start, "amdsmi_init") && VENDOR_BIND(library, smi->shut_down, "amdsmi_shut_down") &&
        VENDOR_BIND(library, smi->sockets, "amdsmi_get_socket_handles") &&
        VENDOR_BIND(library, smi->processors, "amdsmi_get_processor_handles") &&
        VENDOR_BIND(library, smi->energy, "amdsmi_get_energy_count") && start(INIT_AMD_GPUS) == 0)
        return smi;
    free(smi);
    return NULL;
}

void amd_smi_close(void *library)
{
    amd_smi_library *smi = library;
    if (smi)
        smi->shut_down();
    free(smi);
}

static double read_energy(const energy_domain *domain)
{
    const amd_smi_library *smi = domain->library;
    uint64_t count = 0;
    uint64_t timestamp = 0;
    float resolution = 0;
    return smi->energy(domain->device, &count, &resolution, &timestamp) == 0 ? (double)count * resolution : NAN;
}

/* A socket's processors are partitions of one GPU, and share its counter. */
void amd_smi_find(domain_list *list)
{
    amd_smi_library *smi = list->amd_smi = amd_smi_open();
    void *sockets[MOST_HANDLES];
    uint32_t socket_count = MOST_HANDLES;
    if (!smi || smi->sockets(&socket_count, sockets) != 0)
        return;
    for (uint32_t i = 0; i < socket_count && i < MOST_HANDLES; i++) {
        void *processors[MOST_HANDLES];
        uint32_t count = MOST_HANDLES;
        if (smi->processors(sockets[i], &count, processors) != 0 || count == 0)
            continue;
        energy_domain gpu = {
            .source = "amd-smi",
            .part = PART_GPU,
            .vendor = "amd",
            .read = read_energy,
            .scale = 1e-6,
            .period = 1e-3,
            .library = smi,
            .device = processors[0],
        };
        if (i > 0 && read_energy(&gpu) == 0) /* an MI250's first die counts for both */
            gpu.part = PART_OTHER, gpu.left_out = "counts nothing, like a card's second die";
        domains_add_numbered(list, &gpu, "amd-gpu", (int)i);
    }
}
