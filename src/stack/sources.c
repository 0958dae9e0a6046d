#include "stack/sources.h"

#include "base/memory.h"
#include "symbols/die.h"

enum {
	DEEPEST_SCOPE = 256
};

struct unit_range {
	Dwarf_Addr start, end;
	/* With split DWARF, the first has the ranges and lines, and the second the functions. */
	Dwarf_Die skeleton, unit;
};

static int compare_ranges(const void *left, const void *right)
{
	const struct unit_range *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

/* libdw's own look-up needs .debug_aranges, which clang does not write. */
void sources_init(struct sources *sources, const struct binary *binary)
{
	Dwarf *dwarf = binary_dwarf(binary);

	*sources = (struct sources){ binary };
	for (struct unit_range range = { 0 }; next_unit(dwarf, &range.skeleton, &range.unit);) {
		Dwarf_Addr base;

		/* Code that the linker threw away is left at address 0. */
		for (ptrdiff_t next = 0; (next = dwarf_ranges(&range.skeleton, next, &base,
							      &range.start, &range.end)) > 0;)
			if (range.start && range.start < range.end)
				BUFFER_PUSH(&sources->ranges, range);
	}
	BUFFER_SORT(&sources->ranges, struct unit_range, compare_ranges);
}

void sources_deinit(struct sources *sources)
{
	buffer_deinit(&sources->ranges);
}

static int compare_to_range(const void *key, const void *element)
{
	const struct unit_range *range = element;
	uint64_t address = *(const uint64_t *)key;

	return (address >= range->end) - (address < range->start);
}

static bool holds_code_at(Dwarf_Die *die, uint64_t address)
{
	Dwarf_Addr start;

	return dwarf_haspc(die, address) > 0 && (dwarf_lowpc(die, &start) || start);
}

/* Appends the inlined calls that hold the address, innermost first. Returns whether code does. */
static bool find_inlined(Dwarf_Die *scope, uint64_t address, unsigned depth, struct buffer *calls)
{
	if (depth == DEEPEST_SCOPE)
		return false;
	FOR_EACH_DIE (child, scope) {
		if (die_is_container(&child) && find_inlined(&child, address, depth + 1, calls))
			return true;
		if (!holds_code_at(&child, address))
			continue;
		find_inlined(&child, address, depth + 1, calls);
		if (dwarf_tag(&child) == DW_TAG_inlined_subroutine)
			BUFFER_PUSH(calls, child);
		return true;
	}
	return false;
}

static void set_source(struct frame *frame, const char *file, uint64_t line)
{
	frame->line = file ? (uint32_t)line : 0;
	frame->source = name_of(frame->line ? file : NULL);
}

static void append_named(struct buffer *frames, struct frame frame, const char *linkage_name,
			 const char *name)
{
	AUTO_FREE char *demangled = linkage_name ? demangle(linkage_name, false) : NULL;

	frame.function = name_of(demangled ?: name);
	frame_append(frames, &frame);
}

/* Leaves `frame` with the line of the outermost function. */
static void describe_inlined(struct unit_range *range, uint64_t address, struct frame *frame,
			     struct buffer *frames)
{
	AUTO_BUFFER struct buffer calls = { 0 };
	Dwarf_Line *line = dwarf_getsrc_die(&range->skeleton, address);
	Dwarf_Files *files = NULL;
	int number = 0;

	dwarf_lineno(line, &number);
	set_source(frame, dwarf_linesrc(line, NULL, NULL), (uint64_t)number);
	dwarf_getsrcfiles(&range->skeleton, &files, NULL);
	find_inlined(&range->unit, address, 0, &calls);
	BUFFER_FOR_EACH (Dwarf_Die, call, &calls) {
		struct frame inlined = *frame;

		inlined.kind = FRAME_INLINED;
		append_named(frames, inlined, die_string(call, DW_AT_linkage_name),
			     die_string(call, DW_AT_name));
		set_source(frame,
			   dwarf_filesrc(files, die_number(call, DW_AT_call_file, SIZE_MAX), NULL,
					 NULL),
			   die_number(call, DW_AT_call_line, 0));
	}
}

void sources_describe(const struct sources *sources, uint64_t address, unsigned distance,
		      struct frame frame, struct buffer *frames)
{
	const struct elf_symbol *symbol = symbol_at(&sources->binary->symbols, address);
	struct unit_range *range =
		!sources->ranges.size ? NULL
				      : bsearch(&address, sources->ranges.bytes,
						BUFFER_COUNT(&sources->ranges, struct unit_range),
						sizeof(*range), compare_to_range);
	const char *name = symbol ? symbol->name : NULL;

	if (range)
		describe_inlined(range, address, &frame, frames);
	if (symbol)
		frame.function_offset = (uint32_t)(address + distance - symbol->address);
	append_named(frames, frame, name, name);
}
