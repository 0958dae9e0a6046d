#include "record/check.h"

#include <string.h>

#include "base/memory.h"
#include "decode/decoder.h"

enum {
	GREATEST_HEIGHT = 256,
	MOST_TERMS = 256,
};

const char *check_extent(const struct extent *extent)
{
	if (extent->height > GREATEST_HEIGHT || extent->nesting >= DEEPEST_NESTING)
		return "a type is nested too deeply";
	return NULL;
}

const char *check_constant_set(const struct constant_set *set)
{
	bool has_radix = set->radix == 8 || set->radix == 10 || set->radix == 16;

	return has_radix ? NULL : "a set of constants has no radix";
}

static bool is_kind(const struct type *type, enum type_kind kind)
{
	return type && type->kind == kind;
}

static bool has_operands(const struct expression *expression)
{
	switch (expression->kind) {
	case EXPRESSION_CONSTANT:
	case EXPRESSION_RESULT:
		return true;
	case EXPRESSION_NAME:
		return expression->name;
	case EXPRESSION_TARGET:
		return expression->name && is_kind(expression->type, TYPE_INTEGER);
	case EXPRESSION_PEEK:
		return is_kind(expression->type, TYPE_INTEGER);
	case EXPRESSION_FITTED:
		return expression->left && (expression->left->kind == EXPRESSION_NAME ||
					    expression->left->kind == EXPRESSION_TARGET ||
					    expression->left->kind == EXPRESSION_PEEK);
	case EXPRESSION_SHARE:
	case EXPRESSION_SOCKET:
		return expression->left;
	case EXPRESSION_BINARY:
		return expression->left && expression->right;
	}
	return false;
}

const char *check_expression(const struct expression *expression, struct extent *extent)
{
	if (++extent->terms > MOST_TERMS)
		return "an expression is too long";
	return has_operands(expression) ? NULL : "an expression lacks an operand";
}

static bool has_member_types(const struct type *type)
{
	for (uint32_t i = 0; i < type->count; i++)
		if (!(type->kind == TYPE_STRUCT ? type->fields[i].type : type->cases[i].type))
			return false;
	return true;
}

static bool is_power_of_two(uint32_t number)
{
	return number && !(number & (number - 1));
}

static bool has_parts(const struct type *type)
{
	switch (type->kind) {
	case TYPE_NONE:
	case TYPE_INTEGER:
	case TYPE_STRING:
	case TYPE_BYTES:
	case TYPE_CHARS:
		return true;
	case TYPE_ABSENT:
		return type->name;
	case TYPE_POINTER:
		return type->inner;
	case TYPE_STRUCT:
		return has_member_types(type);
	case TYPE_ARRAY:
	case TYPE_LIST:
		return type->inner && type->inner->size;
	case TYPE_BITSET:
		return is_kind(type->inner, TYPE_INTEGER) && is_power_of_two(type->alignment);
	case TYPE_RECORDS:
		return type->inner && type->length && is_power_of_two(type->parameter);
	case TYPE_SIZED:
	case TYPE_SHARING:
	case TYPE_SWITCH:
		return type->inner && type->length && has_member_types(type);
	case TYPE_HOOK:
		return type->inner && type->name;
	}
	return false;
}

const char *check_type(const struct type *type, struct extent *extent)
{
	bool needs_constants = type->meaning == MEANING_ENUM || type->meaning == MEANING_FLAGS;

	extent->terms = 0;
	if (type->kind == TYPE_STRUCT || (type->kind >= TYPE_ARRAY && type->kind <= TYPE_RECORDS))
		extent->nesting++;
	if (!has_parts(type) || (needs_constants && !type->constants))
		return "a type lacks a part";
	if (type->kind != TYPE_HOOK)
		return NULL;
	extent->nesting += hook_nesting(type->name);
	if (!find_hook(type->name))
		return "a type needs a decoder that only a newer calltap has";
	return hook_takes(type->name, type->inner) ? NULL : "a type does not suit its decoder";
}

const char *check_syscall(const struct syscall *syscall)
{
	if (!is_kind(syscall->parameters, TYPE_STRUCT) || !syscall->result)
		return "a syscall lacks a type";
	for (uint32_t i = 0; i < syscall->parameters->count; i++)
		if (i >= SYSCALL_ARGUMENTS ||
		    syscall->parameters->fields[i].offset >= SYSCALL_ARGUMENTS)
			return "a syscall has too many parameters";
	return NULL;
}

const char *check_point(const struct point *point)
{
	return is_kind(point->parameters, TYPE_STRUCT) ? NULL : "an event lacks its parameters";
}

static bool has_constants(const struct type *type)
{
	return is_kind(type, TYPE_INTEGER) && type->constants;
}

const char *check_abi(const struct abi *abi)
{
	bool is_whole =
		has_constants(abi->signal) && has_constants(abi->netlink_protocol) && abi->siginfo;

	return is_whole ? NULL : "an architecture lacks a type";
}

void make_name_safe(char *text, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (text[i] < ' ' || text[i] > '~' || strchr("\"\\", text[i]))
			text[i] = '?';
}
