#include "symbols/c_type.h"

#include <inttypes.h>

enum {
	MOST_MEMBERS = 1 << 16
};

struct c_type *c_void(struct arena *arena)
{
	return ARENA_NEW(arena, struct c_type, C_VOID, "void", .arena = arena);
}

struct c_type *c_integer(struct arena *arena, uint64_t size, bool is_signed)
{
	return ARENA_NEW(arena, struct c_type, C_INTEGER,
			 arena_format(arena, "%c%" PRIu64, is_signed ? 's' : 'u', 8 * size),
			 .size = size, .is_signed = is_signed, .arena = arena);
}

struct c_type *c_pointer_to(struct c_type *inner)
{
	const char *star = inner->kind == C_POINTER && strchr(inner->spelling, '*') ? "*" : " *";

	return ARENA_NEW(inner->arena, struct c_type, C_POINTER,
			 arena_format(inner->arena, "%s%s", inner->spelling, star),
			 .size = sizeof(void *), .inner = inner, .arena = inner->arena);
}

struct c_type *c_array_of(struct c_type *element, uint64_t count)
{
	int stem = (int)strcspn(element->spelling, "[");

	return ARENA_NEW(element->arena, struct c_type, C_ARRAY,
			 arena_format(element->arena, "%.*s[%" PRIu64 "]%s", stem,
				      element->spelling, count, element->spelling + stem),
			 .size = count * element->size, .inner = element, .count = count,
			 .arena = element->arena);
}

struct c_type *c_tagged(struct arena *arena, enum c_kind kind, const char *tag, uint64_t size)
{
	const char *keyword = kind == C_ENUM ? "enum" : kind == C_UNION ? "union" : "struct";

	return ARENA_NEW(arena, struct c_type, kind,
			 arena_format(arena, "%s %s", keyword, tag ?: "{...}"), tag, size,
			 .arena = arena);
}

void c_set_members(struct c_type *type, const struct buffer *members)
{
	type->members = arena_copy(type->arena, members->bytes, members->size);
	type->count = BUFFER_COUNT(members, struct c_member);
}

void c_add_constant(struct c_type *type, struct buffer *constants, const char *name, uint64_t value)
{
	struct name harmless = *harmless_name(type->arena, name);

	if (type->size && type->size < sizeof(value)) {
		uint64_t sign = 1ULL << (8 * type->size - 1);

		value &= 2 * sign - 1;
		if (type->is_signed)
			value = (value ^ sign) - sign;
	}
	/* `mask` keeps the order of declaration among equals. */
	struct constant constant = { harmless, harmless, value, constants->size };
	BUFFER_PUSH(constants, constant);
}

static int compare_constants(const void *left, const void *right)
{
	const struct constant *a = left, *b = right;

	return (a->value != b->value ? a->value < b->value : a->mask < b->mask) ? -1 : 1;
}

void c_set_constants(struct c_type *type, struct buffer *constants)
{
	BUFFER_SORT(constants, struct constant, compare_constants);
	type->constants = arena_copy(type->arena, constants->bytes, constants->size);
	type->count = BUFFER_COUNT(constants, struct constant);
}

struct c_type *c_complete(struct c_type *type)
{
	void (*complete)(struct c_type * type) = type->complete;

	type->complete = NULL;
	if (complete)
		complete(type);
	return type;
}

static void add_named_members(struct c_type *type, uint64_t bit_offset, int depth, int *budget,
			      struct buffer *members)
{
	if (!c_has_members(type) || depth > DEEPEST_DECLARATION)
		return;
	for (uint64_t i = 0; i < c_complete(type)->count && --*budget > 0; i++) {
		struct c_member member = type->members[i];

		member.bit_offset += bit_offset;
		if (member.name)
			BUFFER_PUSH(members, member);
		else
			add_named_members(member.type, member.bit_offset, depth + 1, budget,
					  members);
	}
}

void c_named_members(struct c_type *type, struct buffer *members)
{
	add_named_members(type, 0, 0, &(int){ MOST_MEMBERS }, members);
}

struct name *harmless_name(struct arena *arena, const char *text)
{
	size_t length = strlen(text);
	char *copy = arena_copy(arena, text, length + 1);

	for (unsigned char *c = (unsigned char *)copy; *c; c++)
		if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
			*c = '?';
	return ARENA_NEW(arena, struct name, copy, length);
}
