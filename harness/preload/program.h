/* Tells from a program's file whether it reaches the kernel through the libc that we replace. */
#pragma once

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct program {
    bool is_static;
    bool is_go;    /* Go's runtime calls the kernel itself, even where it links libc. */
    bool has_libc; /* Of a static one. Go alone asks for no thread-local storage. */
};

static inline bool program_part(int fd, void *part, size_t size, uint64_t offset)
{
    return pread(fd, part, size, (off_t)offset) == (ssize_t)size;
}

/* Stripping keeps this section, and so does a build without an id. */
static inline bool program_has_go_section(int fd, const Elf64_Ehdr *header)
{
    static const char section[] = ".go.buildinfo";
    char names[2048];
    Elf64_Shdr table;
    if (!program_part(fd, &table, sizeof table,
                      header->e_shoff + header->e_shstrndx * sizeof table))
        return false;
    size_t size = table.sh_size < sizeof names ? table.sh_size : sizeof names;
    return program_part(fd, names, size, table.sh_offset) &&
           memmem(names, size, section, sizeof section);
}

/* All false for a script, or a file that cannot be read. */
static inline struct program program_examine(const char *path)
{
    struct program program = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return program;
    struct {
        Elf64_Ehdr header;
        Elf64_Phdr segments[16];
    } start;
    if (program_part(fd, &start, sizeof start, 0) &&
        memcmp(start.header.e_ident, ELFMAG "\2", SELFMAG + 1) == 0) {
        program.is_static = true;
        for (int i = 0; i < start.header.e_phnum && i < 16; i++) {
            program.is_static &= start.segments[i].p_type != PT_INTERP;
            program.has_libc |= start.segments[i].p_type == PT_TLS;
        }
        program.is_go = program_has_go_section(fd, &start.header);
    }
    close(fd);
    return program;
}
