/* Lists of fields: a struct's, laid out in memory, and a syscall's, laid out in registers. */
#include <sys/param.h>

#include "abi/parser.h"
#include "base/memory.h"

/* Parses fields up to `closer` into a struct that has no layout yet. */
static struct type *parse_fields(struct parser *parser, const char *closer)
{
	struct type *type = type_create(parser, &(struct type){ TYPE_STRUCT, .alignment = 1 });
	struct list list = { 0 };

	for (bool is_done = take(parser, closer); !is_done; is_done = list_ends(parser, closer)) {
		if (!parse_abi_mark(parser)) {
			skip_element(parser);
			continue;
		}

		const struct name *name = take(parser, "_") ? NULL : &expect_word(parser)->name;
		if (name && type_field(type, name))
			parser_fail(parser, "two fields are called '%s'", name->text);
		expect(parser, ":");

		struct field *field = list_add(parser, &list, sizeof(*field));
		field->name = name;
		field->is_result = take(parser, "result");
		field->type = parse_type(parser);
		if (take(parser, ":"))
			field->bit_size = (uint8_t)parse_constant(parser);
		type->has_output |= field->type->has_output;
		type->fields = list.elements;
		type->count = list.count;
	}
	return type;
}

/* Places the field at or after bit `position`, and returns where it ends. */
static size_t place_bit_field(struct field *field, size_t position)
{
	size_t unit = 8 * (size_t)field->type->size;

	if (position % unit + field->bit_size > unit)
		position = round_up(position, unit);
	field->offset = (uint32_t)(position / unit * field->type->size);
	field->bit_shift =
		(uint8_t)(field->type->is_big_endian ? unit - position % unit - field->bit_size
						     : position % unit);
	return position + field->bit_size;
}

const struct type *parse_struct(struct parser *parser, const struct name *tag)
{
	bool is_packed = take(parser, "packed");
	size_t position = 0;

	expect(parser, "{");

	struct type *type = parse_fields(parser, "}");
	for (uint32_t i = 0; i < type->count; i++) {
		struct field *field = (struct field *)&type->fields[i];
		size_t alignment = is_packed ? 1 : field->type->alignment;

		if (field->bit_size && field->type->kind != TYPE_INTEGER)
			parser_fail(parser, "a bit-field must be an integer");
		if (field->bit_size) {
			position = place_bit_field(field, position);
		} else {
			field->offset = (uint32_t)(round_up(position, 8 * alignment) / 8);
			position = 8 * ((size_t)field->offset + field->type->size);
		}
		type->alignment = MAX(type->alignment, (uint32_t)alignment);
	}
	type->size = (uint32_t)(round_up(position, 8 * (size_t)type->alignment) / 8);
	type->name = tag;
	type->is_tagged = tag;
	return type;
}

static void parse_trait(struct parser *parser, struct syscall *syscall)
{
	const char *trait = expect_word(parser)->name.text;

	if (!strcmp(trait, "waits")) {
		syscall->waits = true;
		return;
	}
	for (size_t i = 0; i < syscall_class_count; i++) {
		if (!strcmp(trait, syscall_classes[i].name)) {
			syscall->classes |= 1U << i;
			return;
		}
	}
	parser_fail(parser, "unknown trait '%s'", trait);
}

const struct syscall *parse_syscall(struct parser *parser, const struct name *name)
{
	struct syscall syscall = { .name = *name };
	uint32_t registers = 0;

	expect(parser, "(");
	syscall.parameters = parse_fields(parser, ")");
	for (uint32_t i = 0; i < syscall.parameters->count; i++) {
		struct field *field = (struct field *)&syscall.parameters->fields[i];

		field->offset = registers;
		registers += field->type->size > parser->layout->word_size ? 2 : 1;
	}
	if (registers > SYSCALL_ARGUMENTS)
		parser_fail(parser, "the parameters take more than six registers");

	syscall.result = take(parser, "->") ? parse_type(parser) : named_type(parser, "long");
	while (parser->next->kind != TOKEN_END)
		parse_trait(parser, &syscall);
	return parser_copy(parser, &syscall, sizeof(syscall));
}
