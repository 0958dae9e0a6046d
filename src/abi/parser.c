#include "abi/parser.h"

#include "base/memory.h"

void parser_fail(struct parser *parser, const char *format, ...)
{
	const struct token *last = parser->next - 1;
	va_list arguments;

	va_start(arguments, format);
	char *reason = format_string_v(format, arguments);
	va_end(arguments);
	parser->error = failure("%s:%u: %s (for %s)", parser->files[last->file].name, last->line,
				reason, parser->layout->name);
	free(reason);
	longjmp(parser->on_error, 1);
}

void *parser_copy(struct parser *parser, const void *source, size_t size)
{
	return arena_copy(&parser->lexer.arena, source, size);
}

void *list_add(struct parser *parser, struct list *list, size_t element_size)
{
	enum {
		FIRST_CAPACITY = 4
	};
	size_t count = list->count++;

	if (!count) {
		list->elements =
			arena_allocate(&parser->lexer.arena, FIRST_CAPACITY * element_size);
	} else if (count >= FIRST_CAPACITY && !(count & (count - 1))) {
		void *larger = arena_allocate(&parser->lexer.arena, 2 * count * element_size);

		list->elements = memcpy(larger, list->elements, count * element_size);
	}
	return (char *)list->elements + count * element_size;
}

void expect(struct parser *parser, const char *text)
{
	if (!take(parser, text))
		parser_fail(parser, "expected '%s'", text);
}

struct symbol *expect_word(struct parser *parser)
{
	if (parser->next->kind != TOKEN_WORD)
		parser_fail(parser, "expected a name");
	return parser->next++->symbol;
}

bool list_ends(struct parser *parser, const char *closer)
{
	if (take(parser, ","))
		return take(parser, closer);
	if (!take(parser, closer))
		parser_fail(parser, "expected ',' or '%s'", closer);
	return true;
}

static const struct abi_layout *parse_abi_name(struct parser *parser)
{
	const char *name = expect_word(parser)->name.text;

	for (int id = 0; id < ABI_COUNT; id++)
		if (!strcmp(abi_layouts[id].name, name))
			return &abi_layouts[id];
	parser_fail(parser, "unknown ABI '%s'", name);
}

bool parse_abi_mark(struct parser *parser)
{
	if (!take(parser, "@"))
		return true;

	bool is_negated = take(parser, "!"), is_listed = false;
	do
		is_listed |= parse_abi_name(parser) == parser->layout;
	while (take(parser, ","));
	return is_listed != is_negated;
}

void skip_element(struct parser *parser)
{
	for (int depth = 0; parser->next->kind != TOKEN_END; parser->next++) {
		if (parser->next->kind != TOKEN_PUNCTUATION)
			continue;

		char c = parser->next->symbol->name.text[0];
		if (strchr("([{", c))
			depth++;
		else if (strchr(")]}", c) ? !depth-- : c == ',' && !depth)
			return;
	}
}

static void build_declaration(struct parser *parser, struct binding *binding)
{
	const struct token *keyword = parser->next++;
	const struct name *name = &expect_word(parser)->name;

	if (token_is(keyword, "syscall")) {
		binding->syscall = parse_syscall(parser, name);
	} else if (token_is(keyword, "struct")) {
		binding->type = parse_struct(parser, name);
	} else if (token_is(keyword, "type")) {
		expect(parser, "=");

		struct type *type = type_create(parser, parse_type(parser));
		type->name = type->name ?: name;
		binding->type = type;
	} else {
		binding->type = parse_constant_set(
			parser, name, token_is(keyword, "enum") ? MEANING_ENUM : MEANING_FLAGS);
	}
	if (parser->next->kind != TOKEN_END)
		parser_fail(parser, "expected the end of '%s'", name->text);
}

const struct binding *resolve(struct parser *parser, struct symbol *symbol, enum namespace space)
{
	static const char *const nouns[] = { "type", "constant", "syscall" };
	struct binding *binding = &symbol->bindings[space];
	const struct token *resume = parser->next;

	if (binding->is_built)
		return binding;
	if (!binding->source)
		parser_fail(parser, "unknown %s '%s'", nouns[space], symbol->name.text);
	if (binding->is_being_built)
		parser_fail(parser, "'%s' is defined by itself", symbol->name.text);

	binding->is_being_built = true;
	parser->next = binding->source;
	if (space == NAMESPACE_CONSTANT)
		binding->value = parse_constant(parser);
	else
		build_declaration(parser, binding);
	binding->is_built = true;
	parser->next = resume;
	return binding;
}
