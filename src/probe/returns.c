/*
 * Where functions return. The kernel's way of catching a return replaces the return address, which
 * kills a Go program or a C++ throw, so in programs the return instructions are probed instead.
 */
#include "probe/names.h"
#include "probe/spot.h"
#include "symbols/code.h"

struct range {
	uint64_t start, end;
};

struct exits {
	const struct image *image;
	const struct spot *entry;
	/* Arrays of struct range, and of struct spot. */
	struct buffer ranges, spots;
	bool has_tail_call;
	/* Some way out cannot be probed by itself. */
	bool is_unclear;
};

static bool is_inside(const struct exits *exits, uint64_t address)
{
	BUFFER_FOR_EACH (const struct range, range, &exits->ranges)
		if (address >= range->start && address < range->end)
			return true;
	return false;
}

static void add_range(struct exits *exits, uint64_t start, uint64_t end)
{
	struct range range = { start, end };

	exits->is_unclear |= end <= start;
	if (!is_inside(exits, start))
		BUFFER_PUSH(&exits->ranges, range);
}

static void add_exit(struct exits *exits, enum spot_kind kind, uint64_t address, const char *callee)
{
	struct spot spot = *exits->entry;

	spot.kind = kind;
	spot.address = address;
	spot.view = LAST_VIEW;
	spot.symbol = symbol_at(exits->image->symbols, address);
	spot.detail = callee;
	exits->has_tail_call |= kind == SPOT_TAIL_CALL;
	BUFFER_PUSH(&exits->spots, spot);
}

static void follow_jump(struct exits *exits, const struct instruction *jump)
{
	const struct image *image = exits->image;
	const struct elf_symbol *target = symbol_at(image->symbols, jump->target);
	const struct elf_symbol *own = exits->entry->symbol;

	if (is_inside(exits, jump->target))
		return;
	if (target && own && is_fragment_name(target->name) &&
	    !strcmp(source_name(image->arena, target->name), source_name(image->arena, own->name)))
		add_range(exits, target->address, target->address + target->size);
	else if (jump->flow == FLOW_JUMP && is_frameless_at(image->binary, jump->address))
		add_exit(exits, SPOT_TAIL_CALL, jump->address,
			 target ? source_name(image->arena, target->name) : NULL);
	else
		exits->is_unclear = true;
}

static void scan_range(struct exits *exits, struct range range)
{
	const struct binary *binary = exits->image->binary;
	AUTO_BUFFER struct buffer code = { 0 };

	exits->is_unclear |= code_decode(binary, range.start, range.end, &code) != range.end;
	BUFFER_FOR_EACH (const struct instruction, each, &code) {
		if (each->flow == FLOW_RETURN)
			add_exit(exits, SPOT_RETURN, each->address, NULL);
		else if (each->flow == FLOW_JUMP || each->flow == FLOW_BRANCH)
			follow_jump(exits, each);
		else if (each->flow == FLOW_INDIRECT && is_frameless_at(binary, each->address))
			add_exit(exits, SPOT_TAIL_CALL, each->address, NULL);
		else if (each->flow == FLOW_MAYBE_RETURN)
			exits->is_unclear = true;
	}
}

static void find_exits(struct exits *exits)
{
	const struct spot *entry = exits->entry;
	Dwarf_Die die = entry->copy.outer;
	Dwarf_Addr base, start, end;

	/* A uprobe on `br %r14` kills the program, at least under QEMU. */
	exits->is_unclear = exits->image->binary->header.e_machine == EM_S390;
	for (ptrdiff_t next = 0;
	     entry->has_dwarf && (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;)
		add_range(exits, start, end);
	if (!entry->has_dwarf)
		add_range(exits, entry->address, entry->address + entry->symbol->size);
	for (size_t i = 0; i < BUFFER_COUNT(&exits->ranges, struct range); i++)
		scan_range(exits, BUFFER_ELEMENTS(&exits->ranges, struct range)[i]);
}

/* What a library's callers and callbacks throw is not known. */
static bool may_be_unwound(const struct binary *binary)
{
	bool is_library =
		(binary->header.e_type == ET_DYN && !elf_section(binary->elf, ".interp")) ||
		strstr(basename(binary->path), ".so");

	return is_library || elf_section(binary->elf, ".go.buildinfo") ||
	       elf_section(binary->elf, ".gcc_except_table");
}

static struct error *add_returns(const struct image *image, const struct spot *entry,
				 bool is_unwound, struct buffer *spots)
{
	struct exits exits = { image, entry };
	struct error *error = NULL;

	if (!image->is_kernel)
		find_exits(&exits);

	/* Two probes on one instruction come in no set order, and the entry's must be first. */
	bool is_bare = exits.spots.size &&
		       BUFFER_ELEMENTS(&exits.spots, struct spot)->address == entry->address;
	if (image->is_kernel ||
	    ((exits.is_unclear || exits.has_tail_call || is_bare) && !is_unwound)) {
		exits.spots.size = 0;
		add_exit(&exits, SPOT_AFTER_RETURN, entry->address, NULL);
	} else if (exits.is_unclear) {
		error = failure("cannot probe the return of '%s': not all its ways out can be "
				"probed safely; probe the lines that return, or its caller",
				entry->name);
	}
	if (!error && exits.spots.size)
		buffer_append(spots, exits.spots.bytes, exits.spots.size);
	buffer_deinit(&exits.ranges);
	buffer_deinit(&exits.spots);
	return error;
}

struct error *find_returns(struct search *search)
{
	const struct image *image = search->image;
	const char *function = search->spec.function;
	AUTO_BUFFER struct buffer entries = search->spots;
	bool is_unwound = !image->is_kernel && may_be_unwound(image->binary);
	size_t inlined = 0;

	search->spots = (struct buffer){ 0 };
	BUFFER_FOR_EACH (const struct spot, entry, &entries) {
		inlined += copy_is_inlined(&entry->copy);
		if (copy_is_inlined(&entry->copy))
			continue;

		struct error *error = add_returns(image, entry, is_unwound, &search->spots);
		if (error && !search->is_glob)
			return error;
		if (error)
			error_report(error);
	}
	if (!search->spots.size)
		return failure(
			"cannot probe the return of '%s': it %s; probe its last line (calltap "
			"probe %s-L %s)",
			function, inlined ? "is inlined wherever it is called" : "never returns",
			image_option(image), function);
	if (inlined)
		say("'%s' is also inlined in %zu place%s, where it has no return to probe",
		    function, inlined, inlined == 1 ? "" : "s");
	return NULL;
}
