#include "symbols/symbols.h"

#include <ctype.h>
#include <libiberty/demangle.h>

#include "base/file.h"
#include "base/memory.h"

static int compare_symbols(const void *left, const void *right)
{
	const struct elf_symbol *a = left, *b = right;

	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	if (!a->size != !b->size)
		return a->size ? 1 : -1;
	if (a->is_global != b->is_global)
		return a->is_global ? 1 : -1;
	/* Of `__libc_malloc` and `malloc`, users know the second. */
	return (int)strspn(b->name, "_") - (int)strspn(a->name, "_");
}

void symbol_table_sort(struct symbol_table *table)
{
	BUFFER_SORT(&table->symbols, struct elf_symbol, compare_symbols);
}

void symbol_table_deinit(struct symbol_table *table)
{
	buffer_deinit(&table->symbols);
	arena_deinit(&table->names);
}

const struct elf_symbol *symbol_at(const struct symbol_table *table, uint64_t address)
{
	const struct elf_symbol *symbols = BUFFER_ELEMENTS(&table->symbols, struct elf_symbol);
	size_t low = 0, high = BUFFER_COUNT(&table->symbols, struct elf_symbol);

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (symbols[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return NULL;

	const struct elf_symbol *symbol = &symbols[low - 1];
	return address == symbol->address || address - symbol->address < symbol->size ? symbol
										      : NULL;
}

const struct elf_symbol *symbol_named(const struct symbol_table *table, const char *name)
{
	FOR_EACH_SYMBOL (symbol, table)
		if (!strcmp(symbol->name, name))
			return symbol;
	return NULL;
}

/* A line is `ADDRESS TYPE NAME`, and for a module's symbol a tab and `[MODULE]`. */
static void add_kernel_symbol(struct symbol_table *table, char *line)
{
	struct elf_symbol symbol = { .address = strtoull(line, &line, 16) };

	if (strlen(line) <= strlen(" T "))
		return;
	symbol.kind = strchr("tTwW", line[1]) ? SYMBOL_FUNCTION : SYMBOL_DATA;
	symbol.is_global = isupper((unsigned char)line[1]);
	line += strlen(" T ");
	symbol.name = strsep(&line, "\t");
	if (line && *line++ == '[')
		symbol.module = strsep(&line, "]");
	BUFFER_PUSH(&table->symbols, symbol);
}

struct error *kallsyms_read(struct symbol_table *table)
{
	AUTO_FREE char *text = read_file("/proc/kallsyms");

	if (!text)
		return failure("cannot read the kernel's symbols from /proc/kallsyms: %m");
	for (char *rest = arena_copy(&table->names, text, strlen(text) + 1); rest;)
		add_kernel_symbol(table, strsep(&rest, "\n"));
	symbol_table_sort(table);

	/* The kernel gives no sizes, so each symbol reaches to the next. */
	struct elf_symbol *symbols = BUFFER_ELEMENTS(&table->symbols, struct elf_symbol);
	for (size_t i = BUFFER_COUNT(&table->symbols, struct elf_symbol); i-- > 1;)
		symbols[i - 1].size =
			symbols[i].address - symbols[i - 1].address ?: symbols[i].size;
	return NULL;
}

char *demangle(const char *name, bool with_parameters)
{
	if (name[0] != '_' || (name[1] != 'Z' && name[1] != 'R'))
		return NULL;
	return cplus_demangle(name, DMGL_AUTO | DMGL_ANSI |
					    (with_parameters ? DMGL_PARAMS | DMGL_RET_DROP : 0));
}
