#include "node/shared_text.h"

#include "base/memory.h"
#include "base/text_file.h"
#include "node/message.h"

#include <string.h>

martlet_status shared_text_send(MPI_Comm comm, char **text)
{
    bool is_first = comm_rank(comm) == 0;
    int length = is_first ? (int)strlen(*text) : 0;
    MPI_Bcast(&length, 1, MPI_INT, 0, comm);
    MARTLET_TRY(message_agree(comm, is_first ? MARTLET_OK : MEMORY_NEW(*text, length + 1)));
    MPI_Bcast(*text, length, MPI_CHAR, 0, comm);
    return MARTLET_OK;
}

static martlet_status read_plain(const char *path, int64_t most_bytes, char **text)
{
    MARTLET_TRY(text_file_read(path, most_bytes, text));
    text_make_plain(*text);
    return MARTLET_OK;
}

martlet_status shared_text_read(MPI_Comm comm, const char *path, int64_t most_bytes, char **text)
{
    if (comm == MPI_COMM_NULL)
        return read_plain(path, most_bytes, text);
    MARTLET_TRY(message_agree(comm, comm_rank(comm) == 0 ? read_plain(path, most_bytes, text) : MARTLET_OK));
    return shared_text_send(comm, text);
}
