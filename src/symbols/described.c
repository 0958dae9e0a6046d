#include "symbols/described.h"

static bool declares(const struct type *type, const struct name *name)
{
	for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
		if (type->fields[i].name == name ||
		    (!type->fields[i].name && declares(type->fields[i].type, name)))
			return true;
	return false;
}

static bool refers_within(const struct expression *expression, const struct type *whole)
{
	if (!expression || expression->kind == EXPRESSION_CONSTANT ||
	    expression->kind == EXPRESSION_PEEK)
		return true;
	if (expression->kind == EXPRESSION_BINARY)
		return refers_within(expression->left, whole) &&
		       refers_within(expression->right, whole);
	return expression->kind == EXPRESSION_NAME && declares(whole, expression->name);
}

/* What a pointer in it leads to depends on the call: who writes it, and in whose memory. */
static bool stands_alone(const struct type *type, const struct type *whole)
{
	if (type->kind == TYPE_POINTER || !refers_within(type->length, whole) ||
	    (type->inner && !stands_alone(type->inner, whole)))
		return false;
	for (uint32_t i = 0; i < type->count; i++) {
		bool is_struct = type->kind == TYPE_STRUCT;

		if ((is_struct && type->fields[i].is_result) ||
		    !stands_alone(is_struct ? type->fields[i].type : type->cases[i].type, whole))
			return false;
	}
	return true;
}

/* Descriptions may leave out a prefix, such as `sin_`. */
static bool has_member_like(const struct buffer *members, const struct field *field)
{
	BUFFER_FOR_EACH (const struct c_member, member, members)
		if (strstr(member->name, field->name->text) &&
		    (field->bit_size || member->bit_offset == 8 * (uint64_t)field->offset))
			return true;
	return false;
}

/* A program may have a `struct stat` of its own. Newer kernels give names to reserved fields. */
static bool mostly_agrees(const struct type *described, struct c_type *type)
{
	AUTO_BUFFER struct buffer members = { 0 };
	int balance = 0;

	c_named_members(type, &members);
	for (uint32_t i = 0; i < described->count; i++)
		if (described->fields[i].name)
			balance += has_member_like(&members, &described->fields[i]) ? 1 : -3;
	return balance > 0;
}

const struct type *described_struct(struct abi *abi, struct c_type *type)
{
	const struct type *described = abi && type->tag ? abi_find_struct(abi, type->tag) : NULL;

	/* The descriptions follow the newest kernel, and its structs may have grown. */
	if (!described || described->size < type->size || !stands_alone(described, described) ||
	    !mostly_agrees(described, type))
		return NULL;
	if (described->size == type->size)
		return described;
	return ARENA_NEW(type->arena, struct type, TYPE_SIZED, type->size, 1, .inner = described,
			 .length = ARENA_NEW(type->arena, struct expression, EXPRESSION_CONSTANT,
					     .value = type->size));
}
