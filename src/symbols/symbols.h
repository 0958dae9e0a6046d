/* The names of addresses, in a file or in the running kernel. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"

enum symbol_kind {
	SYMBOL_FUNCTION,
	SYMBOL_IFUNC, /* a resolver, which picks the function when the program is loaded */
	SYMBOL_DATA,
};

struct elf_symbol {
	/* As the linker knows it, without a version. */
	const char *name;
	/* The kernel module that holds it, or NULL. */
	const char *module;
	uint64_t address;
	/* 0 if it is not known. */
	uint64_t size;
	enum symbol_kind kind;
	bool is_global;
};

/* A zeroed table is empty. */
struct symbol_table {
	/* An array of struct elf_symbol, by address, and global ones last among equals. */
	struct buffer symbols;
	struct arena names;
};

#define FOR_EACH_SYMBOL(symbol, table) \
	BUFFER_FOR_EACH (const struct elf_symbol, symbol, &(table)->symbols)

void symbol_table_sort(struct symbol_table *table);
void symbol_table_deinit(struct symbol_table *table);
/* These return NULL if there is none. */
const struct elf_symbol *symbol_at(const struct symbol_table *table, uint64_t address);
const struct elf_symbol *symbol_named(const struct symbol_table *table, const char *name);

/* Without privilege, every address is 0. */
struct error *kallsyms_read(struct symbol_table *table);

/* Returns a C++ or Rust name as its source spells it, to be freed, or NULL for any other. */
char *demangle(const char *name, bool with_parameters);
