/* DWARF into C types. */
#include "symbols/c_type.h"
#include "symbols/die.h"

static struct c_type *type_of(struct arena *arena, Dwarf_Die *die, int depth);

static uint64_t member_bit_offset(Dwarf_Die *die, const struct c_member *member)
{
	uint64_t start = 8 * die_number(die, DW_AT_data_member_location, 0);

	if (!dwarf_hasattr(die, DW_AT_bit_offset))
		return die_number(die, DW_AT_data_bit_offset, start);

	/* The older form counts from the most significant bit of a container. */
	uint64_t from_top = die_number(die, DW_AT_bit_offset, 0);
	uint64_t container = 8 * die_number(die, DW_AT_byte_size, member->type->size);
	return start + (HOST_IS_BIG_ENDIAN ? from_top : container - from_top - member->bit_size);
}

static bool find_definition(Dwarf_Die *scope, Dwarf_Die *declaration, int depth, Dwarf_Die *found)
{
	FOR_EACH_DIE (die, scope) {
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_namespace && depth < DEEPEST_DECLARATION &&
		    find_definition(&die, declaration, depth + 1, found))
			return true;
		if (tag == dwarf_tag(declaration) && dwarf_hasattr(&die, DW_AT_byte_size) &&
		    !strcmp(dwarf_diename(&die) ?: "", dwarf_diename(declaration))) {
			*found = die;
			return true;
		}
	}
	return false;
}

/* A struct that one source file only declares is defined in another. */
static void define(struct c_type *type)
{
	Dwarf_Die declaration = type->die;

	FOR_EACH_UNIT (unit, dwarf_cu_getdwarf(declaration.cu))
		if (find_definition(&unit, &declaration, 0, &type->die))
			break;
	type->size = die_number(&type->die, DW_AT_byte_size, 0);
}

/* Others are static members, or virtual bases, whose place only the running program knows. */
static bool has_fixed_place(Dwarf_Die *die)
{
	int tag = dwarf_tag(die);

	return (tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
	       !dwarf_hasattr(die, DW_AT_declaration) && !dwarf_hasattr(die, DW_AT_virtuality);
}

static void read_members(struct c_type *type)
{
	AUTO_BUFFER struct buffer members = { 0 };

	if (type->tag && dwarf_hasattr(&type->die, DW_AT_declaration))
		define(type);
	FOR_EACH_DIE (die, &type->die) {
		if (dwarf_tag(&die) == DW_TAG_subprogram || dwarf_tag(&die) == DW_TAG_inheritance)
			type->is_exotic = true;
		if (!has_fixed_place(&die))
			continue;

		struct c_member member = { dwarf_diename(&die), c_type_of_die(type->arena, &die),
					   .bit_size = die_number(&die, DW_AT_bit_size, 0) };
		member.bit_offset = member_bit_offset(&die, &member);
		BUFFER_PUSH(&members, member);
	}
	c_set_members(type, &members);
}

static struct c_type *read_struct(struct arena *arena, Dwarf_Die *die)
{
	struct c_type *type =
		c_tagged(arena, dwarf_tag(die) == DW_TAG_union_type ? C_UNION : C_STRUCT,
			 dwarf_diename(die), die_number(die, DW_AT_byte_size, 0));
	uint64_t passing = die_number(die, DW_AT_calling_convention, 0);

	if (type->tag && (dwarf_tag(die) == DW_TAG_class_type || !die_is_in_c(die)))
		type->spelling = type->tag;
	type->is_passed_by_value = passing == DW_CC_pass_by_value;
	type->is_passed_by_address = passing == DW_CC_pass_by_reference;
	type->complete = read_members;
	type->die = *die;
	return type;
}

static bool has_signed_encoding(Dwarf_Die *die)
{
	uint64_t encoding = die_number(die, DW_AT_encoding, 0);

	return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
}

static struct c_type *read_base(struct arena *arena, Dwarf_Die *die)
{
	struct c_type *type =
		c_integer(arena, die_number(die, DW_AT_byte_size, 0), has_signed_encoding(die));
	uint64_t encoding = die_number(die, DW_AT_encoding, 0);

	type->spelling = dwarf_diename(die) ?: type->spelling;
	type->is_text = !strcmp(type->spelling, "char");
	if (encoding == DW_ATE_float || encoding == DW_ATE_complex_float)
		type->kind = C_FLOAT;
	type->is_exotic = encoding == DW_ATE_complex_float;
	return type;
}

static struct c_type *read_enum(struct arena *arena, Dwarf_Die *die, int depth)
{
	struct c_type *underlying = type_of(arena, die, depth);
	struct c_type *type = c_tagged(arena, C_ENUM, dwarf_diename(die),
				       die_number(die, DW_AT_byte_size, underlying->size));
	AUTO_BUFFER struct buffer constants = { 0 };

	type->is_signed = underlying->is_signed || has_signed_encoding(die);
	FOR_EACH_DIE (child, die)
		if (dwarf_tag(&child) == DW_TAG_enumerator)
			c_add_constant(type, &constants, dwarf_diename(&child) ?: "?",
				       die_number(&child, DW_AT_const_value, 0));
	c_set_constants(type, &constants);
	return type;
}

/* An array whose length is left open, or varies, counts as empty. */
static struct c_type *read_dimensions(struct c_type *element, Dwarf_Die *range, int depth)
{
	Dwarf_Die next;

	if (depth < DEEPEST_DECLARATION && !dwarf_siblingof(range, &next))
		element = read_dimensions(element, &next, depth + 1);
	return c_array_of(element, die_number(range, DW_AT_count,
					      die_number(range, DW_AT_upper_bound, -1) + 1));
}

static struct c_type *read_array(struct arena *arena, Dwarf_Die *die, int depth)
{
	struct c_type *element = type_of(arena, die, depth);
	Dwarf_Die range;
	struct c_type *type = dwarf_child(die, &range) ? c_array_of(element, 0)
						       : read_dimensions(element, &range, depth);

	type->is_exotic = die_flag(die, DW_AT_GNU_vector);
	return type;
}

static struct c_type *read_reference(struct arena *arena, Dwarf_Die *die, int depth)
{
	struct c_type *type = c_pointer_to(type_of(arena, die, depth));

	type->spelling = arena_format(arena, "%s &", type->inner->spelling);
	type->is_reference = true;
	return type;
}

static struct c_type *read_type(struct arena *arena, Dwarf_Die *die, int depth)
{
	struct c_type *type;

	switch (dwarf_tag(die)) {
	case DW_TAG_base_type:
		return read_base(arena, die);
	case DW_TAG_enumeration_type:
		return read_enum(arena, die, depth);
	case DW_TAG_pointer_type:
	case DW_TAG_unspecified_type:
		return c_pointer_to(type_of(arena, die, depth));
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		return read_reference(arena, die, depth);
	case DW_TAG_array_type:
		return read_array(arena, die, depth);
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		return read_struct(arena, die);
	case DW_TAG_subroutine_type:
		return ARENA_NEW(arena, struct c_type, C_FUNCTION, "function", .arena = arena);
	case DW_TAG_typedef:
		type = type_of(arena, die, depth);
		type->spelling = dwarf_diename(die) ?: type->spelling;
		return type;
	case DW_TAG_const_type:
	case DW_TAG_volatile_type:
	case DW_TAG_restrict_type:
	case DW_TAG_atomic_type:
	case DW_TAG_immutable_type:
		return type_of(arena, die, depth);
	default:
		return ARENA_NEW(arena, struct c_type, C_VOID, "?", .is_exotic = true,
				 .arena = arena);
	}
}

static struct c_type *type_of(struct arena *arena, Dwarf_Die *die, int depth)
{
	Dwarf_Die type, in_type_unit;

	if (depth > DEEPEST_DECLARATION || !die_follow(die, DW_AT_type, &type))
		return c_void(arena);
	return read_type(arena,
			 die_follow(&type, DW_AT_signature, &in_type_unit) ? &in_type_unit : &type,
			 depth + 1);
}

struct c_type *c_type_of_die(struct arena *arena, Dwarf_Die *die)
{
	return type_of(arena, die, 0);
}

struct c_type *c_type_from_die(struct arena *arena, Dwarf_Die *die)
{
	return read_type(arena, die, 0);
}
