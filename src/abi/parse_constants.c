/* `enum` and `flags` declarations. */
#include "abi/parser.h"

struct pattern {
	const struct name *text;
	bool is_suffix;
};

struct set_builder {
	struct parser *parser;
	struct list patterns;
	struct list constants;
};

static struct name shorten(const struct set_builder *builder, struct name name)
{
	const struct pattern *patterns = builder->patterns.elements;

	for (uint32_t i = 0; i < builder->patterns.count; i++) {
		size_t length = patterns[i].text->length;

		if (length >= name.length)
			continue;

		const char *part = name.text + (patterns[i].is_suffix ? name.length - length : 0);
		if (!memcmp(part, patterns[i].text->text, length))
			return (struct name){ name.text + (patterns[i].is_suffix ? 0 : length),
					      name.length - length };
	}
	return name;
}

static void add_constant(struct set_builder *builder, struct constant constant, uint64_t mask)
{
	/* An overriding definition repeats the name. */
	const struct constant *known = builder->constants.elements;
	if (builder->constants.count &&
	    known[builder->constants.count - 1].name.text == constant.name.text)
		return;

	if (mask)
		constant.mask = mask;
	*(struct constant *)list_add(builder->parser, &builder->constants, sizeof(constant)) =
		constant;
}

static void parse_use(struct set_builder *builder, uint64_t mask)
{
	const struct constant_set *other = parse_type(builder->parser)->constants;

	if (!other)
		parser_fail(builder->parser, "'use' takes an enum or flags");
	for (uint32_t i = 0; i < other->count; i++) {
		struct constant constant = other->constants[i];
		struct name own = shorten(builder, constant.name);

		if (own.length < constant.name.length)
			constant.short_name = own;
		add_constant(builder, constant, mask);
	}
}

static void parse_entry(struct set_builder *builder, uint64_t mask)
{
	struct parser *parser = builder->parser;
	struct symbol *symbol = expect_word(parser);
	uint64_t value = resolve(parser, symbol, NAMESPACE_CONSTANT)->value;

	if (take(parser, "="))
		parse_constant(parser);
	add_constant(builder,
		     (struct constant){ symbol->name, shorten(builder, symbol->name), value,
					value ?: UINT64_MAX },
		     mask);
}

static void parse_entries(struct set_builder *builder, uint64_t mask)
{
	struct parser *parser = builder->parser;

	expect(parser, "{");
	do {
		if (!parse_abi_mark(parser))
			skip_element(parser);
		else if (take(parser, "use"))
			parse_use(builder, mask);
		else if (take(parser, "mask"))
			parse_entries(builder, parse_constant(parser));
		else
			parse_entry(builder, mask);
	} while (!list_ends(parser, "}"));
}

static void parse_pattern(struct set_builder *builder)
{
	struct pattern *pattern = list_add(builder->parser, &builder->patterns, sizeof(*pattern));

	pattern->is_suffix = take(builder->parser, "*");
	pattern->text = &expect_word(builder->parser)->name;
	if (!pattern->is_suffix)
		expect(builder->parser, "*");
}

/* By insertion: it keeps the order of equal values, and the input is nearly sorted. */
static void sort_by_value(struct constant *constants, uint32_t count)
{
	for (uint32_t i = 1; i < count; i++) {
		struct constant moving = constants[i];
		uint32_t at = i;

		for (; at && constants[at - 1].value > moving.value; at--)
			constants[at] = constants[at - 1];
		constants[at] = moving;
	}
}

const struct type *parse_constant_set(struct parser *parser, const struct name *name,
				      enum meaning meaning)
{
	struct set_builder builder = { .parser = parser };
	struct type *type = type_create(parser, take(parser, ":") ? parse_integer_type(parser)
								  : named_type(parser, "uint"));
	struct constant_set set = { .is_verbose = take(parser, "verbose") };

	while (!token_is(parser->next, "{"))
		parse_pattern(&builder);
	parse_entries(&builder, 0);

	set.constants = builder.constants.elements;
	if (builder.patterns.count && !((struct pattern *)builder.patterns.elements)->is_suffix)
		set.prefix = ((struct pattern *)builder.patterns.elements)->text;
	set.count = builder.constants.count;
	set.radix = type->meaning == MEANING_OCTAL ? 8 : 16;
	if (meaning == MEANING_ENUM) {
		sort_by_value(builder.constants.elements, set.count);
		type->shows_zero = true;
		if (type->meaning == MEANING_DECIMAL)
			set.radix = 10;
	} else {
		type->is_signed = false;
	}
	type->name = name;
	type->meaning = meaning;
	type->constants = parser_copy(parser, &set, sizeof(set));
	return type;
}
