#include "symbols/shown_type.h"

#include <sys/param.h>

#include "symbols/described.h"
#include "type/value.h"

enum {
	/* Leaves room for the event, and for a described struct at the bottom. */
	DEEPEST_SHOWN = DEEPEST_NESTING / 2,
	MOST_FIELDS = 1 << 15,
};

struct conversion {
	struct arena *arena;
	struct type_style style;
	int depth;
	int *fields_left;
};

#define TYPE(conversion, ...)                                    \
	ARENA_NEW((conversion)->arena, struct type, __VA_ARGS__, \
		  .is_big_endian = HOST_IS_BIG_ENDIAN)

static const struct type *convert(struct conversion conversion, struct c_type *type);

struct type *absent_type(struct arena *arena, const char *reason)
{
	return ARENA_NEW(arena, struct type, TYPE_ABSENT, .shows_zero = true,
			 .name = harmless_name(arena, reason));
}

static struct type *sequence(const struct conversion *conversion, enum type_kind kind,
			     uint64_t size, uint64_t count)
{
	return TYPE(conversion, kind, size, 1, .is_name = kind == TYPE_CHARS,
		    .length = ARENA_NEW(conversion->arena, struct expression, EXPRESSION_CONSTANT,
					.value = count));
}

static struct type *convert_number(const struct conversion *conversion, const struct c_type *from,
				   uint64_t size)
{
	if (size > sizeof(uint64_t) || !powerof2(size) ||
	    (from->kind == C_FLOAT && (from->is_exotic || size < sizeof(float))))
		return sequence(conversion, TYPE_BYTES, size, size);

	struct type *type =
		TYPE(conversion, TYPE_INTEGER, size, size, .is_signed = from->is_signed);
	if (from->kind == C_FLOAT)
		type->meaning = MEANING_FLOAT;
	if (from->kind == C_POINTER)
		type->meaning = MEANING_ADDRESS;
	if (from->kind == C_ENUM) {
		type->meaning = MEANING_ENUM;
		type->shows_zero = true;
		type->constants = ARENA_NEW(conversion->arena, struct constant_set, from->constants,
					    from->count, .radix = 10);
	}
	return type;
}

static const struct type *convert_array(struct conversion conversion, struct c_type *from)
{
	if (from->inner->is_text)
		return sequence(&conversion, TYPE_CHARS, from->size, from->count);

	const struct type *element = convert(conversion, from->inner);
	if (element->kind == TYPE_ABSENT)
		return element;

	struct type *type = sequence(&conversion, TYPE_ARRAY, from->size, from->count);
	type->inner = element;
	return type;
}

bool place_bit_field(const struct c_member *member, uint64_t struct_size, struct field *field,
		     uint32_t *size)
{
	for (*size = 1; *size <= MIN(sizeof(uint64_t), struct_size); *size *= 2) {
		uint64_t offset = MIN(member->bit_offset / 8, struct_size - *size);
		uint64_t before = member->bit_offset - 8 * offset, bits = 8 * *size;

		if (before < bits && member->bit_size <= bits - before) {
			field->offset = offset;
			field->bit_size = member->bit_size;
			field->bit_shift =
				HOST_IS_BIG_ENDIAN ? bits - before - member->bit_size : before;
			return true;
		}
	}
	return false;
}

/* Returns false for padding, and for what takes no room or lies outside. */
static bool convert_member(struct conversion conversion, const struct c_type *whole,
			   const struct c_member *member, struct field *field)
{
	uint64_t offset = member->bit_offset / 8;
	uint32_t size;

	if (offset >= whole->size || (!member->name && !c_has_members(member->type)))
		return false;
	*field =
		(struct field){ member->name ? harmless_name(conversion.arena, member->name) : NULL,
				.offset = offset };
	if (member->bit_size) {
		field->type = place_bit_field(member, whole->size, field, &size)
				      ? convert_number(&conversion, member->type, size)
				      : absent_type(conversion.arena, "unavailable");
		return true;
	}
	if (!c_complete(member->type)->size || member->type->size > whole->size - offset)
		return false;
	field->type = convert(conversion, member->type);
	return true;
}

static const struct type *convert_struct(struct conversion conversion, struct c_type *from)
{
	const struct type *described = described_struct(conversion.style.abi, from);

	if (described)
		return described;
	/* Such as a Rust enum. */
	if (!from->count && from->size > 1)
		return sequence(&conversion, TYPE_BYTES, from->size, from->size);

	struct field *fields = arena_allocate(conversion.arena, from->count * sizeof(*fields));
	struct type *type = TYPE(&conversion, TYPE_STRUCT, from->size, 1, .fields = fields);
	/* Nothing says which of a union's members holds. */
	if (from->kind == C_UNION)
		conversion.style = (struct type_style){ 0 };
	for (uint64_t i = 0; i < from->count; i++)
		type->count +=
			convert_member(conversion, from, &from->members[i], &fields[type->count]);
	return type;
}

static const struct type *convert(struct conversion conversion, struct c_type *type)
{
	if (c_complete(type)->size > LARGEST_SHOWN_OBJECT)
		return absent_type(conversion.arena, "too large");
	if (!type->size)
		return absent_type(conversion.arena, "unknown size");
	if (type->kind == C_POINTER && type->inner->is_text && conversion.style.follows_strings)
		return TYPE(&conversion, TYPE_POINTER, type->size, type->size,
			    .inner = TYPE(&conversion, TYPE_STRING, .is_name = true));
	if (type->kind < C_ARRAY)
		return convert_number(&conversion, type, type->size);

	*conversion.fields_left -= type->kind == C_ARRAY ? 1 : (int)type->count;
	if (conversion.depth++ >= DEEPEST_SHOWN || *conversion.fields_left < 0)
		return absent_type(conversion.arena, "nested too deeply");
	return (type->kind == C_ARRAY ? convert_array : convert_struct)(conversion, type);
}

const struct type *shown_type(struct c_type *type, const struct type_style *style)
{
	return convert((struct conversion){ type->arena, *style, 0, &(int){ MOST_FIELDS } }, type);
}

const struct type *type_from_btf(struct arena *arena, const struct btf *btf, uint32_t id)
{
	return shown_type(c_type_from_btf(arena, btf, id), &(struct type_style){ 0 });
}
