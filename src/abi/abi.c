/* Finds the declarations, and builds those that the ABI's numbers lead to. */
#include "abi/parser.h"

#include "base/memory.h"

static void bind(struct parser *parser, struct symbol *symbol, enum namespace space,
		 const struct token *source, bool is_abi_specific)
{
	struct binding *binding = &symbol->bindings[space];

	if (binding->is_built || (binding->source && binding->is_abi_specific == is_abi_specific))
		parser_fail(parser, "'%s' is defined twice", symbol->name.text);
	if (!binding->source || is_abi_specific)
		*binding = (struct binding){ source, is_abi_specific, .is_built = false };
}

/* Binds each `NAME = VALUE` in the rest of the declaration. */
static void find_constants(struct parser *parser, bool is_abi_specific)
{
	while (parser->next->kind != TOKEN_END) {
		bool is_marked = token_is(parser->next, "@");

		if (!parse_abi_mark(parser)) {
			skip_element(parser);
		} else if (parser->next->kind == TOKEN_WORD && token_is(parser->next + 1, "=")) {
			struct symbol *symbol = expect_word(parser);

			bind(parser, symbol, NAMESPACE_CONSTANT, parser->next + 1,
			     is_abi_specific || is_marked);
		} else if (parser->next->kind != TOKEN_END) {
			parser->next++;
		}
	}
}

/* `numbers { NAME NUMBER..., ... }` has a column for each ABI. */
static void parse_numbers(struct parser *parser, struct symbol **numbered)
{
	expect(parser, "{");
	do {
		struct symbol *name = expect_word(parser);

		for (int id = 0; id < ABI_COUNT; id++) {
			if (take(parser, "."))
				continue;
			if (parser->next->kind != TOKEN_NUMBER ||
			    parser->next->number >= UNKNOWN_SLOT)
				parser_fail(parser, "expected a syscall number or '.'");

			uint64_t number = parser->next++->number;
			if (&abi_layouts[id] == parser->layout)
				numbered[number] = name;
		}
	} while (!list_ends(parser, "}"));
}

static void find_declaration(struct parser *parser, struct symbol **numbered)
{
	bool is_abi_specific = token_is(parser->next, "@");

	if (!parse_abi_mark(parser))
		return;

	const struct token *keyword = parser->next;
	bool is_set = token_is(keyword, "enum") || token_is(keyword, "flags");

	expect_word(parser);
	if (token_is(keyword, "numbers"))
		parse_numbers(parser, numbered);
	else if (token_is(keyword, "syscall"))
		bind(parser, expect_word(parser), NAMESPACE_SYSCALL, keyword, is_abi_specific);
	else if (is_set || token_is(keyword, "struct") || token_is(keyword, "type"))
		bind(parser, expect_word(parser), NAMESPACE_TYPE, keyword, is_abi_specific);
	else if (!token_is(keyword, "const"))
		parser_fail(parser, "unknown declaration '%s'", keyword->symbol->name.text);
	if (is_set || token_is(keyword, "const"))
		find_constants(parser, is_abi_specific);
}

/* The row `socketcall_bind` stands for bind, and has its description unless it has its own. */
static const struct syscall *build_syscall(struct parser *parser, struct symbol *row, int slot)
{
	bool is_subcall = slot >= SOCKETCALL_BASE && slot < RING_OPERATION_SLOT;
	const char *separator = is_subcall ? strchr(row->name.text, '_') : NULL;
	struct symbol *plain =
		separator ? lexer_intern(&parser->lexer, separator + 1, strlen(separator + 1))
			  : row;
	struct symbol *described = row->bindings[NAMESPACE_SYSCALL].source ? row : plain;

	if (!described->bindings[NAMESPACE_SYSCALL].source)
		return NULL;

	struct syscall syscall = *resolve(parser, described, NAMESPACE_SYSCALL)->syscall;
	syscall.name = plain->name;
	return parser_copy(parser, &syscall, sizeof(syscall));
}

static void build_tables(struct abi *abi)
{
	struct parser *parser = abi->parser;
	const struct token *tokens = BUFFER_ELEMENTS(&parser->lexer.tokens, struct token);
	size_t count = BUFFER_COUNT(&parser->lexer.tokens, struct token);
	struct symbol *numbered[SYSCALL_SLOTS] = { 0 };

	define_builtin_types(parser);
	for (size_t i = 1; i < count; i++) {
		parser->next = &tokens[i];
		if (tokens[i - 1].kind == TOKEN_END && tokens[i].kind != TOKEN_END)
			find_declaration(parser, numbered);
	}

	struct symbol *unknown = lexer_intern(&parser->lexer, "unknown", strlen("unknown"));
	abi->unknown = resolve(parser, unknown, NAMESPACE_SYSCALL)->syscall;
	abi->signal = named_type(parser, "signal");
	abi->netlink_protocol = named_type(parser, "netlink_protocol");
	abi->siginfo = named_type(parser, "delivered_siginfo");
	for (int slot = 0; slot < SYSCALL_SLOTS; slot++)
		if (numbered[slot])
			abi->syscalls[slot] = build_syscall(parser, numbered[slot], slot);
}

static struct error *try_build_tables(struct abi *abi)
{
	if (setjmp(abi->parser->on_error))
		return abi->parser->error;
	build_tables(abi);
	return NULL;
}

struct error *abi_create(enum abi_id id, const struct description_file *files, struct abi **abi)
{
	struct parser *parser = allocate(sizeof(*parser));

	parser->files = files;
	parser->layout = &abi_layouts[id];
	for (uint8_t i = 0; files[i].name; i++)
		lexer_scan(&parser->lexer, files[i].text, i);

	*abi = allocate(sizeof(**abi));
	(*abi)->layout = parser->layout;
	(*abi)->parser = parser;

	struct error *error = try_build_tables(*abi);
	if (error) {
		abi_destroy(*abi);
		*abi = NULL;
	}
	return error;
}

void abi_destroy(struct abi *abi)
{
	if (!abi)
		return;
	lexer_deinit(&abi->parser->lexer);
	free(abi->parser);
	free(abi);
}

const struct type *abi_find_struct(struct abi *abi, const char *tag)
{
	struct parser *parser = abi->parser;
	struct symbol *symbol = lexer_intern(&parser->lexer, tag, strlen(tag));
	const struct token *source = symbol->bindings[NAMESPACE_TYPE].source;

	if (!source || !token_is(source, "struct"))
		return NULL;
	if (setjmp(parser->on_error)) {
		error_destroy(parser->error);
		return NULL;
	}
	return resolve(parser, symbol, NAMESPACE_TYPE)->type;
}

static void visit_symbols(struct parser *parser, const struct declaration_visitor *visitor)
{
	for (struct symbol *symbol = parser->lexer.symbols; symbol; symbol = symbol->hh.next) {
		if (symbol->bindings[NAMESPACE_TYPE].source)
			visitor->type(&symbol->name, resolve(parser, symbol, NAMESPACE_TYPE)->type,
				      visitor->context);
		if (symbol->bindings[NAMESPACE_CONSTANT].source)
			visitor->constant(&symbol->name,
					  resolve(parser, symbol, NAMESPACE_CONSTANT)->value,
					  visitor->context);
	}
}

struct error *abi_visit(struct abi *abi, const struct declaration_visitor *visitor)
{
	if (setjmp(abi->parser->on_error))
		return abi->parser->error;
	visit_symbols(abi->parser, visitor);
	return NULL;
}
