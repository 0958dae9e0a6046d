#include "symbols/go.h"

#include <elf.h>

#include "base/memory.h"
#include "symbols/die.h"
#include "symbols/machine.h"

enum {
	/* Nothing that has more is kept in registers. */
	MOST_LEAVES = 32
};

/* The scalars of a type, in the order of memory. */
struct leaves {
	struct leaf {
		uint64_t offset, size;
		bool is_float;
	} each[MOST_LEAVES];
	unsigned count;
};

/* Returns false for a type that Go keeps in memory. */
static bool add_leaves(struct leaves *leaves, struct c_type *type, uint64_t offset, int depth)
{
	if (!c_complete(type)->size)
		return true;
	if (depth > DEEPEST_DECLARATION || leaves->count == MOST_LEAVES)
		return false;
	if (type->kind == C_ARRAY)
		return type->count == 1 && add_leaves(leaves, type->inner, offset, depth + 1);
	if (!c_has_members(type)) {
		leaves->each[leaves->count++] =
			(struct leaf){ offset, type->size, type->kind == C_FLOAT };
		return true;
	}
	for (uint64_t i = 0; i < type->count; i++)
		if (!add_leaves(leaves, type->members[i].type,
				offset + type->members[i].bit_offset / 8, depth + 1))
			return false;
	return true;
}

/* `places` has a part for each leaf. */
static struct storage lay_out(struct arena *arena, const struct leaves *leaves,
			      const struct part *places, uint64_t size)
{
	struct part parts[2 * MOST_LEAVES + 1];
	uint64_t end = 0;
	size_t count = 0;

	for (unsigned i = 0; i <= leaves->count; i++) {
		uint64_t start = i < leaves->count ? leaves->each[i].offset : size;

		if (start < end)
			return storage_absent(arena, UNAVAILABLE, size);
		if (start > end || !leaves->count)
			parts[count++] = (struct part){ PART_ABSENT, .size = start - end };
		if (i < leaves->count) {
			parts[count++] = places[i];
			end = start + places[i].size;
		}
	}
	return storage_of_parts(arena, parts, count);
}

static bool is_padding_or_lost(const struct part *part)
{
	return part->kind == PART_ABSENT && !strcmp(part->reason, OPTIMIZED_OUT);
}

/* Finds a piece for each leaf, if all pieces but the last, or those that hold anything, fit so. */
static bool match_pieces(const struct leaves *leaves, struct storage told, bool skips_empty,
			 struct part *places)
{
	unsigned count = 0;

	for (const struct part *part = told.parts; part < told.parts + told.count - 1; part++) {
		if (skips_empty && is_padding_or_lost(part))
			continue;
		if (count == leaves->count || part->size != leaves->each[count].size)
			return false;
		places[count++] = *part;
	}
	return count == leaves->count;
}

struct storage go_variable_storage(const struct vantage *vantage, Dwarf_Die *variable,
				   struct c_type *type)
{
	struct storage plain = variable_storage(vantage, variable, type->size);
	struct leaves leaves = { 0 };
	struct part places[MOST_LEAVES];

	if (plain.count == 1 || !add_leaves(&leaves, type, 0, 0))
		return plain;

	/* With room for every piece, the last part is only what remains of that room. */
	uint64_t room = 2 * (type->size + MOST_LEAVES * sizeof(uint64_t));
	struct storage told = variable_storage(vantage, variable, room);

	if (match_pieces(&leaves, told, false, places) || match_pieces(&leaves, told, true, places))
		return lay_out(vantage->arena, &leaves, places, type->size);
	return room - told.parts[told.count - 1].size == type->size
		       ? plain
		       : storage_absent(vantage->arena, UNAVAILABLE, type->size);
}

/* Appends each as a struct c_member, and returns their size together. */
static uint64_t list_results(struct arena *arena, Dwarf_Die *function, struct buffer *results)
{
	uint64_t size = 0;

	FOR_EACH_DIE (die, function) {
		if (dwarf_tag(&die) != DW_TAG_formal_parameter ||
		    !die_flag(&die, DW_AT_variable_parameter))
			continue;

		/* One with no name is called ~r0, say. */
		const char *name = dwarf_diename(&die) ?: "?";
		struct c_member result = { name + (*name == '~'), c_type_of_die(arena, &die),
					   8 * size };
		bool is_repeat = false;

		BUFFER_FOR_EACH (const struct c_member, earlier, results)
			is_repeat |= !strcmp(earlier->name, result.name);
		if (is_repeat)
			continue;
		BUFFER_PUSH(results, result);
		size += round_up(c_complete(result.type)->size, sizeof(uint64_t));
	}
	return size;
}

struct c_type *go_result_type(struct arena *arena, Dwarf_Die *function)
{
	AUTO_BUFFER struct buffer results = { 0 };
	Dwarf_Die origin = die_origin(function);
	uint64_t size = list_results(arena, function, &results);

	if (!results.size)
		size = list_results(arena, &origin, &results);
	if (BUFFER_COUNT(&results, struct c_member) < 2)
		return results.size ? BUFFER_ELEMENTS(&results, struct c_member)->type
				    : c_void(arena);

	struct c_type *all = c_tagged(arena, C_STRUCT, NULL, size);
	c_set_members(all, &results);
	return all;
}

static bool passes_in_registers(Dwarf_Die *function)
{
	Dwarf_Die unit;

	return machine->elf_id != EM_S390 && dwarf_diecu(function, &unit, NULL, NULL) &&
	       strstr(die_string(&unit, DW_AT_producer) ?: "", "regabi");
}

/* Returns NULL past the last one. */
static const struct term *integer_register(struct arena *arena, unsigned index)
{
	enum {
		ARM64_COUNT = 16
	};
	static const uint8_t x86[] = { 0, 3, 2, 5, 4, 8, 9, 10, 11 };

	if (machine->elf_id == EM_X86_64)
		return index < COUNT_OF(x86) ? register_term(arena, x86[index]) : NULL;
	return index < ARM64_COUNT ? register_term(arena, index) : NULL;
}

/* A result that does not fit in registers goes on the stack, and then none is looked for. */
struct storage go_result_storage(struct arena *arena, Dwarf_Die *function)
{
	enum {
		FLOAT_REGISTERS = 15
	};
	struct c_type *type = go_result_type(arena, function);
	struct leaves leaves = { 0 };
	struct part places[MOST_LEAVES];
	unsigned integers = 0, floats = 0;
	bool fits = passes_in_registers(function) && add_leaves(&leaves, type, 0, 0);

	for (unsigned i = 0; fits && i < leaves.count; i++) {
		const struct leaf *leaf = &leaves.each[i];

		places[i] = (struct part){ PART_VALUE, .size = leaf->size,
					   leaf->is_float ? NULL
							  : integer_register(arena, integers++) };
		/* A complex number takes two. */
		fits = leaf->is_float ? (floats += 2) <= FLOAT_REGISTERS : places[i].term != NULL;
	}
	return fits ? lay_out(arena, &leaves, places, type->size)
		    : storage_absent(arena, UNAVAILABLE, type->size);
}
