/* Half of libFuzzer's mutations are its own, of bytes. */
#include "fuzz/mutation.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return seed % 2 ? mutate_text(data, size, room, seed) : LLVMFuzzerMutate(data, size, room);
}
