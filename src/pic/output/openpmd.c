#include "pic/output/openpmd.h"

#include "base/folder.h"
#include "base/unfinished.h"
#include "martlet/version.h"
#include "node/message.h"
#include "pic/output/openpmd_parts.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void openpmd_prepare(void)
{
    H5dont_atexit();
    H5open();
}

static void describe_series(const pic_simulation *simulation, h5_writer *writer)
{
    const pic_deck *deck = simulation->plan->deck;
    char date[32] = "";
    struct tm now;
    strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S %z", localtime_r(&(time_t){time(NULL)}, &now));
    MPI_Bcast(date, sizeof date, MPI_CHAR, 0, simulation->plan->comm);
    char comment[128];
    snprintf(comment, sizeof comment, "The reference frequency is %.9g rad/s%s.", deck->units.frequency,
             deck->units.line ? "" : ", that of 1 um light, since the deck has no units section");
    const char *const texts[][2] = {
        {"openPMD", "1.1.0"},
        {"basePath", "/data/%T/"},
        {"iterationEncoding", "fileBased"},
        {"iterationFormat", "data_%T.h5"},
        {"meshesPath", "meshes/"},
        {"software", "Martlet"},
        {"softwareVersion", MARTLET_VERSION},
        {"date", date},
        {"comment", comment},
    };
    for (int i = 0; i < COUNT_OF(texts); i++)
        h5_set_text(writer, writer->file, texts[i][0], texts[i][1]);
    if (deck->openpmd.selection_count > 0)
        h5_set_text(writer, writer->file, "particlesPath", "particles/");
    h5_set(writer, writer->file, "openPMDextension", H5T_NATIVE_UINT32, 0, &(uint32_t){1});
}

static martlet_status write_particles(const pic_simulation *simulation, h5_writer *writer, hid_t iteration)
{
    const deck_openpmd *wanted = &simulation->plan->deck->openpmd;
    hid_t particles = h5_group(writer, iteration, "particles");
    martlet_status status = MARTLET_OK;
    for (int i = 0; status == MARTLET_OK && i < wanted->selection_count; i++)
        status = openpmd_write_species(simulation, &wanted->selections[i], writer, particles);
    H5Oclose(particles);
    return status;
}

static martlet_status write_iteration(pic_simulation *simulation, h5_writer *writer)
{
    const pic_deck *deck = simulation->plan->deck;
    char name[32];
    snprintf(name, sizeof name, "data/%" PRId64, simulation->step);
    hid_t iteration = h5_group(writer, writer->file, name);
    h5_set_number(writer, iteration, "time", simulation_time(simulation));
    h5_set_number(writer, iteration, "dt", deck->time.dt);
    h5_set_number(writer, iteration, "timeUnitSI", 1 / deck->units.frequency);
    hid_t meshes = h5_group(writer, iteration, "meshes");
    martlet_status status = openpmd_write_meshes(simulation, writer, meshes);
    H5Oclose(meshes);
    if (status == MARTLET_OK && deck->openpmd.selection_count > 0)
        status = write_particles(simulation, writer, iteration);
    H5Oclose(iteration);
    return status;
}

static martlet_status outcome_of(const h5_writer *writer, const char *path)
{
    return writer->has_failed ? MARTLET_FAIL(MARTLET_FAILED, "%.800s: cannot write it: %s", path,
                                             writer->error ? strerror(writer->error) : "HDF5 failed")
                              : MARTLET_OK;
}

static martlet_status write_file(pic_simulation *simulation, const char *path)
{
    MPI_Comm comm = simulation->plan->comm;
    h5_writer writer;
    h5_create(&writer, path, comm);
    MARTLET_TRY(message_agree(comm, outcome_of(&writer, path)));
    describe_series(simulation, &writer);
    martlet_status status = write_iteration(simulation, &writer);
    h5_finish(&writer, path, comm);
    return message_agree(comm, status == MARTLET_OK ? outcome_of(&writer, path) : status);
}

martlet_status openpmd_check(const pic_deck *deck)
{
    (void)deck;
    return MARTLET_OK;
}

martlet_status openpmd_write(pic_simulation *simulation, const char *folder)
{
    MPI_Comm comm = simulation->plan->comm;
    char partial[PATH_MAX];
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/openpmd", folder);
    MARTLET_TRY(message_agree(comm, comm_rank(comm) == 0 ? folder_create(path) : MARTLET_OK));
    snprintf(partial, sizeof partial, "%s/openpmd/unfinished", folder);
    snprintf(path, sizeof path, "%s/openpmd/data_%" PRId64 ".h5", folder, simulation->step);
    unfinished_file draft;
    unfinished_watch(&draft, partial);
    martlet_status status = write_file(simulation, partial);
    if (comm_rank(comm) == 0 && status == MARTLET_OK && rename(partial, path) != 0)
        status = MARTLET_FAIL(MARTLET_FAILED, "%.800s: cannot write it: %s", path, strerror(errno));
    return unfinished_settle(&draft, message_agree(comm, status));
}
