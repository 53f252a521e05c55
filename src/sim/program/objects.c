#include "sim/program/objects.h"

#include "base/arith.h"
#include "sim/engine/globals.h"
#include "sim/job.h"

#include <sys/mman.h>
#include <unistd.h>

typedef ElfW(Phdr) elf_segment;

void *thread_local_block(const size_t *module_and_offset) __asm__("__tls_get_addr");

static void *at_address(uintptr_t address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr)
}

static const elf_segment *segment_of_type(const loaded_object *object, uint32_t type)
{
    for (const elf_segment *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == type)
            return segment;
    return NULL;
}

bool object_holds(const loaded_object *object, const void *address)
{
    for (const elf_segment *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD && (uintptr_t)address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    return false;
}

typedef struct {
    const void *address;
    loaded_object object;
} object_search;

static int check_object(loaded_object *object, size_t size, void *search)
{
    (void)size;
    ((object_search *)search)->object = *object;
    return object_holds(object, ((object_search *)search)->address);
}

loaded_object object_holding(const void *address)
{
    object_search search = {address};
    dl_iterate_phdr(check_object, &search);
    return search.object;
}

/* The part that is read-only once it is relocated stays shared. */
void object_privatise_globals(const loaded_object *object)
{
    const elf_segment *fixed = segment_of_type(object, PT_GNU_RELRO);
    for (const elf_segment *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        int64_t start = max64((int64_t)segment->p_vaddr, fixed ? (int64_t)(fixed->p_vaddr + fixed->p_memsz) : 0);
        int64_t bytes = (int64_t)(segment->p_vaddr + segment->p_memsz) - start;
        int64_t initial = max64((int64_t)(segment->p_vaddr + segment->p_filesz) - start, 0);
        char *address = at_address(object->dlpi_addr + (uintptr_t)start);
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) && bytes > 0)
            globals_add((global_region){address, (size_t)bytes, (size_t)initial, .has_own_pages = true},
                        current_job.ranks);
    }
}

void object_privatise_thread_locals(const loaded_object *object)
{
    const elf_segment *segment = segment_of_type(object, PT_TLS);
    if (!segment || segment->p_memsz == 0)
        return;
    char *block = thread_local_block((size_t[]){object->dlpi_tls_modid, 0});
    globals_add((global_region){block, segment->p_memsz, segment->p_filesz}, current_job.ranks);
}

/* The loader has already turned the offsets among these into addresses. */
static uintptr_t dynamic_entry(const loaded_object *object, int tag)
{
    const ElfW(Dyn) *entry = at_address(object->dlpi_addr + segment_of_type(object, PT_DYNAMIC)->p_vaddr);
    while (entry->d_tag != tag && entry->d_tag != DT_NULL)
        entry++;
    return entry->d_un.d_val;
}

static void protect_relocated_part(const loaded_object *object, int access)
{
    const elf_segment *fixed = segment_of_type(object, PT_GNU_RELRO);
    if (!fixed)
        return;
    uintptr_t whole_pages = -(uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t start = object->dlpi_addr + fixed->p_vaddr;
    mprotect(at_address(start & whole_pages), ((start + fixed->p_memsz) & whole_pages) - (start & whole_pages), access);
}

/* But for those of thread-locals, all relocations that name a symbol store its address. */
static void rebind_table(const loaded_object *object, int table_tag, int size_tag, void *(*better)(const char *))
{
    const ElfW(Sym) *symbols = at_address(dynamic_entry(object, DT_SYMTAB));
    const char *names = at_address(dynamic_entry(object, DT_STRTAB));
    const ElfW(Rela) *table = at_address(dynamic_entry(object, table_tag));
    for (size_t i = 0; i < dynamic_entry(object, size_tag) / sizeof *table; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        bool is_address = symbol->st_name && ELF64_ST_TYPE(symbol->st_info) != STT_TLS;
        char *wanted = is_address ? better(names + symbol->st_name) : NULL;
        if (wanted)
            *(char **)at_address(object->dlpi_addr + table[i].r_offset) = wanted + table[i].r_addend;
    }
}

void object_rebind(const loaded_object *object, void *(*better)(const char *symbol))
{
    protect_relocated_part(object, PROT_READ | PROT_WRITE);
    rebind_table(object, DT_RELA, DT_RELASZ, better);
    rebind_table(object, DT_JMPREL, DT_PLTRELSZ, better);
    protect_relocated_part(object, PROT_READ);
}
