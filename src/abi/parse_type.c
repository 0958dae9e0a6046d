/* Type expressions. */
#include <sys/param.h>

#include "abi/parser.h"
#include "base/memory.h"

#define TYPE(parser, ...) type_create(parser, &(struct type){ .alignment = 1, __VA_ARGS__ })

struct type *type_create(struct parser *parser, const struct type *model)
{
	return parser_copy(parser, model, sizeof(*model));
}

const struct type *named_type(struct parser *parser, const char *name)
{
	struct symbol *symbol = lexer_intern(&parser->lexer, name, strlen(name));

	return resolve(parser, symbol, NAMESPACE_TYPE)->type;
}

static struct type *scalar(struct parser *parser, enum type_kind kind, uint32_t size)
{
	struct type *type = TYPE(parser, .kind = kind, .size = size,
				 .is_big_endian = parser->layout->is_big_endian);

	/* i386 aligns 64-bit integers to 4 bytes. */
	type->alignment = MIN(size, parser->layout->word_size);
	return type;
}

static void define(struct parser *parser, const char *name, const struct type *type)
{
	struct symbol *symbol = lexer_intern(&parser->lexer, name, strlen(name));

	symbol->bindings[NAMESPACE_TYPE] = (struct binding){ .is_built = true, .type = type };
}

void define_builtin_types(struct parser *parser)
{
	static const struct {
		const char *name;
		uint32_t size; /* 0: a word */
	} integers[] = {
		{ "u8", 1 },	{ "u16", 2 },  { "u32", 4 },  { "u64", 8 },  { "uint", 4 },
		{ "ulong", 0 }, { "i8", 1 },   { "i16", 2 },  { "i32", 4 },  { "i64", 8 },
		{ "int", 4 },	{ "long", 0 }, { "be16", 2 }, { "be32", 4 }, { "be64", 8 },
	};

	for (size_t i = 0; i < COUNT_OF(integers); i++) {
		const char *name = integers[i].name;
		struct type *type =
			scalar(parser, TYPE_INTEGER, integers[i].size ?: parser->layout->word_size);

		type->is_signed = name[0] == 'i' || name[0] == 'l';
		type->is_big_endian |= name[0] == 'b';
		define(parser, name, type);
	}
	define(parser, "none", TYPE(parser, .kind = TYPE_NONE));
	define(parser, "string", TYPE(parser, .kind = TYPE_STRING, .is_name = true));
	define(parser, "data_string", TYPE(parser, .kind = TYPE_STRING));
}

const struct type *parse_integer_type(struct parser *parser)
{
	const struct type *type = parse_type(parser);

	if (type->kind != TYPE_INTEGER)
		parser_fail(parser, "expected an integer type");
	return type;
}

/* A type that stands where `inner` would, and is as large. */
static struct type *wrapper(struct parser *parser, enum type_kind kind, const struct type *inner)
{
	struct type *type = TYPE(parser, .kind = kind, .inner = inner, .size = inner->size,
				 .has_output = inner->has_output);

	type->alignment = inner->alignment;
	/* An expression can name a switch or a hook, and reads it as an integer. */
	type->is_big_endian = inner->is_big_endian || parser->layout->is_big_endian;
	return type;
}

static const struct type *parse_pointer(struct parser *parser, enum direction direction,
					uint32_t size)
{
	struct type *type = scalar(parser, TYPE_POINTER, size);

	type->direction = direction;
	type->inner = parse_type(parser);
	type->has_output = direction != DIRECTION_IN || type->inner->has_output;
	return type;
}

/* Parses what follows `[`. `sequence` has the size of one element. */
static const struct type *parse_length(struct parser *parser, struct type *sequence)
{
	if (token_is(parser->next, "*") && token_is(parser->next + 1, "]"))
		parser->next++;
	else
		sequence->length = parse_expression(parser);
	expect(parser, "]");

	bool is_fixed = sequence->length && sequence->length->kind == EXPRESSION_CONSTANT;
	sequence->size = is_fixed ? sequence->size * (uint32_t)sequence->length->value : 0;
	return sequence;
}

static void parse_case(struct parser *parser, struct type *type, struct list *cases)
{
	uint32_t first = cases->count;
	bool is_default = take(parser, "default");

	while (!is_default) {
		struct switch_case *label = list_add(parser, cases, sizeof(*label));

		label->value = (uint32_t)parse_constant(parser);
		if (!take(parser, ","))
			break;
	}
	expect(parser, ":");

	const struct type *chosen = parse_type(parser);
	for (uint32_t i = first; i < cases->count; i++)
		((struct switch_case *)cases->elements)[i].type = chosen;
	if (is_default)
		type->inner = chosen;
	type->size = MAX(type->size, chosen->size);
	type->alignment = MAX(type->alignment, chosen->alignment);
	type->has_output |= chosen->has_output;
}

static void skip_case(struct parser *parser)
{
	while (parser->next->kind != TOKEN_END && !take(parser, ":"))
		parser->next++;
	skip_element(parser);
}

static int compare_cases(const void *left, const void *right)
{
	const struct switch_case *a = left, *b = right;

	return (a->value > b->value) - (a->value < b->value);
}

const struct type *parse_cases(struct parser *parser, const struct expression *selector)
{
	struct type *type = wrapper(parser, TYPE_SWITCH, named_type(parser, "none"));
	struct list cases = { 0 };

	type->selector = selector;
	expect(parser, "{");
	do {
		if (parse_abi_mark(parser))
			parse_case(parser, type, &cases);
		else
			skip_case(parser);
	} while (!list_ends(parser, "}"));

	if (cases.count)
		qsort(cases.elements, cases.count, sizeof(struct switch_case), compare_cases);
	type->cases = cases.elements;
	type->count = cases.count;
	type->size = (uint32_t)round_up(type->size, type->alignment);
	for (uint32_t i = 1; i < type->count; i++)
		if (type->cases[i].value == type->cases[i - 1].value)
			parser_fail(parser, "two cases for %#x", type->cases[i].value);
	return type;
}

static const struct type *parse_switch(struct parser *parser)
{
	const struct expression *selector = parse_expression(parser);

	expect(parser, ")");
	return parse_cases(parser, selector);
}

static const struct type *parse_sized(struct parser *parser)
{
	struct type *type = wrapper(parser, TYPE_SIZED, parse_type(parser));

	expect(parser, ",");
	type->length = parse_expression(parser);
	if (type->length->kind == EXPRESSION_CONSTANT)
		type->size = (uint32_t)type->length->value;
	return type;
}

static const struct type *parse_records(struct parser *parser)
{
	struct type *type = wrapper(parser, TYPE_RECORDS, parse_type(parser));

	expect(parser, ",");
	type->length = parse_expression(parser);
	expect(parser, ",");
	type->parameter = (uint32_t)parse_constant(parser);
	type->size = 0;
	type->is_name = true;
	return type;
}

static const struct type *parse_sharing(struct parser *parser)
{
	const struct expression *total = parse_expression(parser);

	expect(parser, ",");

	struct type *type = wrapper(parser, TYPE_SHARING, parse_type(parser));
	type->length = total;
	return type;
}

static const struct type *parse_hook(struct parser *parser)
{
	const struct name *name = &expect_word(parser)->name;

	expect(parser, ",");

	struct type *type = wrapper(parser, TYPE_HOOK, parse_type(parser));
	type->name = name;
	return type;
}

static const struct type *parse_list(struct parser *parser)
{
	struct type *type = wrapper(parser, TYPE_LIST, parse_type(parser));

	if (type->inner->kind != TYPE_POINTER)
		parser_fail(parser, "a list holds pointers");
	type->size = 0;
	return type;
}

static const struct type *parse_bitset(struct parser *parser)
{
	struct type *type = scalar(parser, TYPE_BITSET, parser->layout->word_size);

	type->inner = parse_integer_type(parser);
	type->constants = type->inner->constants;
	expect(parser, ",");
	type->length = parse_expression(parser);
	type->parameter = take(parser, ",") ? (uint32_t)parse_constant(parser) : 0;
	type->is_name = true;
	type->size = type_is_counted(type) ? 0 : (uint32_t)bitset_bytes(type, type->length->value);
	return type;
}

static const struct type *parse_aligned(struct parser *parser)
{
	struct type *type = type_create(parser, parse_type(parser));

	expect(parser, ",");
	type->alignment = (uint32_t)parse_constant(parser);
	/* A bitset's alignment is the size of its words. */
	if (type->kind == TYPE_BITSET && type->size)
		type->size = (uint32_t)bitset_bytes(type, type->length->value);
	return type;
}

static const struct type *parse_trailing(struct parser *parser)
{
	struct type *type = type_create(parser, parse_type(parser));

	type->size = 0;
	type->alignment = 1;
	return type;
}

static const struct type *parse_meaning(struct parser *parser, enum meaning meaning)
{
	struct type *type = type_create(parser, parse_integer_type(parser));

	type->meaning = meaning;
	type->shows_zero |= meaning == MEANING_FD;
	type->is_signed = meaning == MEANING_FD || meaning == MEANING_PID;
	return type;
}

const struct type *resized_type(struct parser *parser, const struct type *original,
				const struct type *base)
{
	if (original->kind != TYPE_INTEGER)
		parser_fail(parser, "only an integer can be given a size");

	struct type *type = type_create(parser, base);
	type->meaning = original->meaning;
	type->name = original->name;
	type->constants = original->constants;
	type->shows_zero |= original->shows_zero;
	type->is_signed &= original->meaning != MEANING_FLAGS;
	return type;
}

/* Parses what stands between the brackets of `function(...)`. */
static const struct type *parse_arguments(struct parser *parser, const struct token *function)
{
	static const struct {
		const char *name;
		const struct type *(*parse)(struct parser *parser);
	} functions[] = {
		{ "sized", parse_sized },     { "records", parse_records },
		{ "sharing", parse_sharing }, { "hook", parse_hook },
		{ "list", parse_list },	      { "bitset", parse_bitset },
		{ "aligned", parse_aligned }, { "trailing", parse_trailing },
	};
	static const char *const meanings[] = {
		[MEANING_HEX] = "hex", [MEANING_OCTAL] = "oct", [MEANING_ADDRESS] = "address",
		[MEANING_FD] = "fd",   [MEANING_PID] = "pid",	[MEANING_INTERFACE] = "interface",
	};

	for (size_t i = 0; i < COUNT_OF(functions); i++)
		if (token_is(function, functions[i].name))
			return functions[i].parse(parser);
	for (enum meaning meaning = MEANING_HEX; meaning < COUNT_OF(meanings); meaning++)
		if (token_is(function, meanings[meaning]))
			return parse_meaning(parser, meaning);

	const struct type *original = resolve(parser, function->symbol, NAMESPACE_TYPE)->type;
	return resized_type(parser, original, parse_integer_type(parser));
}

static const struct type *parse_primary(struct parser *parser)
{
	const struct token *first = parser->next;

	if (token_is(first, "{"))
		return parse_struct(parser, NULL);

	struct symbol *word = expect_word(parser);
	if (token_is(first, "bytes") || token_is(first, "text") || token_is(first, "chars")) {
		expect(parser, "[");
		return parse_length(
			parser, TYPE(parser, .size = 1, .is_name = !token_is(first, "bytes"),
				     .kind = token_is(first, "chars") ? TYPE_CHARS : TYPE_BYTES));
	}
	if (!take(parser, "("))
		return resolve(parser, word, NAMESPACE_TYPE)->type;
	if (token_is(first, "switch"))
		return parse_switch(parser);
	if (token_is(first, "attributes"))
		return parse_attributes(parser);

	const struct type *type = parse_arguments(parser, first);
	expect(parser, ")");
	return type;
}

const struct type *parse_type(struct parser *parser)
{
	static const char *const directions[] = {
		[DIRECTION_IN] = "in",	       [DIRECTION_OUT] = "out",
		[DIRECTION_INOUT] = "inout",   [DIRECTION_INTERRUPTED] = "interrupted",
		[DIRECTION_UPDATE] = "update",
	};

	if (take(parser, "always")) {
		struct type *type = type_create(parser, parse_type(parser));

		type->shows_zero = true;
		return type;
	}

	if (take(parser, "regardless")) {
		struct type *type = type_create(parser, parse_type(parser));

		if (type->kind != TYPE_POINTER || type->direction == DIRECTION_IN)
			parser_fail(parser, "'regardless' goes before a pointer to an output");
		type->is_written_regardless = true;
		return type;
	}

	bool is_wide = take(parser, "wide");
	for (enum direction direction = 0; direction < COUNT_OF(directions); direction++)
		if (take(parser, directions[direction]))
			return parse_pointer(parser, direction,
					     is_wide ? 8 : parser->layout->word_size);
	if (is_wide)
		parser_fail(parser, "'wide' goes before a pointer");

	const struct type *type = parse_primary(parser);
	while (take(parser, "[")) {
		if (!type->size)
			parser_fail(parser, "an array's elements need a fixed size");
		type = parse_length(parser, wrapper(parser, TYPE_ARRAY, type));
	}
	return type;
}
