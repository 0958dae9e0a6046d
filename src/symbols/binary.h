/* An ELF file, with its symbols and its debug information. Addresses are those in the file. */
#pragma once

#include <elfutils/libdwfl.h>

#include "symbols/symbols.h"

struct binary {
	char *path;
	Elf *elf;
	GElf_Ehdr header;
	struct symbol_table symbols;
	Dwfl_Module *module;

	Dwfl *session;
	Dwfl_Callbacks callbacks;
	char *debug_directories;
};

/*
 * A separate debug file is found by build id, by debuglink or through debuginfod, and is taken only
 * if it is of the same build. For a path under /proc/PID/root, that root is searched too.
 */
struct error *binary_open(const char *path, struct binary **binary);
/* The same for a file that is open already. `fd` stays open for as long as the binary does. */
struct error *binary_adopt(const char *path, int fd, struct binary **binary);
void binary_close(struct binary *binary);

/* Returns NULL if there is no debug information. */
Dwarf *binary_dwarf(const struct binary *binary);
/* Returns the rules for the frame at an address, to be freed, or NULL. */
Dwarf_Frame *binary_frame(const struct binary *binary, uint64_t address);

/* Returns NULL if there is no such section. */
Elf_Scn *elf_section(Elf *elf, const char *name);
/* Returns "" if the address is in none. */
const char *binary_section_at(const struct binary *binary, uint64_t address);
/* Returns NULL unless the file holds all of those bytes. */
const uint8_t *binary_bytes(const struct binary *binary, uint64_t address, uint64_t size);
/* These return false if that part of the file is not loaded. */
bool binary_offset_of(const struct binary *binary, uint64_t address, uint64_t *offset);
bool binary_address_of(const struct binary *binary, uint64_t offset, uint64_t *address);

/*
 * A library's exported variable may be moved into the program. Returns the address of the word in
 * which the loader says where it is, or 0 if it stays at `address`.
 */
uint64_t binary_indirection(const struct binary *binary, uint64_t address);
