#include "tracepoint/meanings.h"

#include "base/buffer.h"
#include "base/memory.h"

static bool is_field(const struct tep_print_arg *argument, const struct tep_format_field *field)
{
	while (argument && argument->type == TEP_PRINT_TYPE)
		argument = argument->typecast.item;
	return argument && argument->type == TEP_PRINT_FIELD &&
	       !strcmp(argument->field.name, field->name);
}

const char *field_conversion(const struct tep_format_field *field)
{
	const struct tep_print_arg *argument = field->event->print_fmt.args;
	const char *at = field->event->print_fmt.format ?: "";

	while (argument && (at = strchr(at, '%'))) {
		for (at++; *at && strchr("0123456789#+-. *hlLzjt", *at); at++)
			if (*at == '*' && argument)
				argument = argument->next;
		if (*at == '%')
			at++;
		else if (is_field(argument, field))
			return at;
		else if (argument)
			argument = argument->next;
	}
	return "";
}

static bool is_operation(const struct tep_print_arg *argument, const char *operation)
{
	return argument && argument->type == TEP_PRINT_OP && !strcmp(argument->op.op, operation);
}

struct naming {
	const struct tep_print_flag_sym *names;
	bool are_flags;
	/* What prints when no flag is set, or NULL. */
	const char *none;
};

static bool find_naming(const struct tep_print_arg *argument, const struct tep_format_field *field,
			struct naming *naming)
{
	if (!argument)
		return false;
	if (argument->type == TEP_PRINT_SYMBOL && is_field(argument->symbol.field, field)) {
		*naming = (struct naming){ argument->symbol.symbols };
	} else if (argument->type == TEP_PRINT_FLAGS) {
		const struct tep_print_arg *bits = argument->flags.field;

		if (!is_field(is_operation(bits, "&") ? bits->op.left : bits, field))
			return false;
		*naming = (struct naming){ argument->flags.flags, true };
	} else if (is_operation(argument, "?") && is_operation(argument->op.right, ":")) {
		const struct tep_print_arg_op *branches = &argument->op.right->op;

		if (!find_naming(branches->left, field, naming))
			return false;
		if (naming->are_flags && branches->right->type == TEP_PRINT_ATOM)
			naming->none = branches->right->atom.atom;
	} else {
		return false;
	}
	return true;
}

static void add_constant(struct buffer *constants, struct arena *arena, const char *text,
			 uint64_t value, uint64_t mask)
{
	struct name name = { arena_copy(arena, text, strlen(text) + 1), strlen(text) };
	struct constant constant = { name, name, value, mask };

	/* Names print as they are in every format. */
	if (name.length && !strpbrk(text, "\"\\\n\t"))
		BUFFER_PUSH(constants, constant);
}

static int compare_values(const void *left, const void *right)
{
	const struct constant *a = left, *b = right;

	return (a->value > b->value) - (a->value < b->value);
}

void name_field_values(const struct tep_format_field *field, struct arena *arena,
		       struct type *integer)
{
	const struct tep_print_arg *argument = field->event->print_fmt.args;
	AUTO_BUFFER struct buffer constants = { 0 };
	struct naming naming = { 0 };
	uint64_t named_bits = 0;

	while (argument && !find_naming(argument, field, &naming))
		argument = argument->next;
	for (const struct tep_print_flag_sym *each = naming.names; each; each = each->next) {
		char *end;
		uint64_t value = strtoull(each->value ?: "?", &end, 0);

		/* The kernel leaves some values as the names of its enums. */
		if (*end || !each->str)
			continue;
		named_bits |= value;
		add_constant(&constants, arena, each->str, value, value ?: UINT64_MAX);
	}
	if (!constants.size)
		return;
	if (naming.none)
		add_constant(&constants, arena, naming.none, 0, named_bits);

	uint32_t count = (uint32_t)BUFFER_COUNT(&constants, struct constant);
	if (!naming.are_flags)
		qsort(constants.bytes, count, sizeof(struct constant), compare_values);

	struct constant_set set = { arena_copy(arena, constants.bytes, constants.size), count,
				    .radix = naming.are_flags ? 16 : 10 };
	integer->constants = ARENA_KEEP(arena, set);
	integer->meaning = naming.are_flags ? MEANING_FLAGS : MEANING_ENUM;
	integer->is_signed &= !naming.are_flags;
}
