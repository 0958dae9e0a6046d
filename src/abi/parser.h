/* What the parts of the description parser share. docs/descriptions.md has the language. */
#pragma once

#include <setjmp.h>

#include "abi/lexer.h"

struct parser {
	struct lexer lexer;
	const struct description_file *files;
	const struct abi_layout *layout;
	const struct token *next;
	/* Everything is in the arena, so a mistake can unwind straight to the caller. */
	jmp_buf on_error;
	struct error *error;
};

/* An array that grows inside the arena. */
struct list {
	void *elements;
	uint32_t count;
};

/* parser.c: tokens and bindings */
_Noreturn void parser_fail(struct parser *parser, const char *format, ...) PRINTF_LIKE(2);
void *parser_copy(struct parser *parser, const void *source, size_t size);
/* Returns a new, zeroed element. */
void *list_add(struct parser *parser, struct list *list, size_t element_size);
void expect(struct parser *parser, const char *text);
struct symbol *expect_word(struct parser *parser);
/* Ends an element of a list, and returns whether `closer` ends the list too. */
bool list_ends(struct parser *parser, const char *closer);
/* Consumes an `@ABI` mark if there is one, and returns whether what follows applies. */
bool parse_abi_mark(struct parser *parser);
/* Consumes tokens up to a comma or a closing bracket that is not nested. */
void skip_element(struct parser *parser);
/* Returns the symbol's binding, which `build` fills in from its source the first time. */
const struct binding *resolve(struct parser *parser, struct symbol *symbol, enum namespace space);

static inline bool token_is(const struct token *token, const char *text)
{
	return (token->kind == TOKEN_WORD || token->kind == TOKEN_PUNCTUATION) &&
	       token->symbol->name.text[0] == text[0] && !strcmp(token->symbol->name.text, text);
}

static inline bool take(struct parser *parser, const char *text)
{
	if (!token_is(parser->next, text))
		return false;
	parser->next++;
	return true;
}

/* parse_expression.c */
const struct expression *parse_expression(struct parser *parser);
uint64_t parse_constant(struct parser *parser);

/* parse_constants.c */
const struct type *parse_constant_set(struct parser *parser, const struct name *name,
				      enum meaning meaning);

/* parse_type.c */
void define_builtin_types(struct parser *parser);
struct type *type_create(struct parser *parser, const struct type *model);
const struct type *named_type(struct parser *parser, const char *name);
const struct type *parse_type(struct parser *parser);
const struct type *parse_integer_type(struct parser *parser);
/* `SET(T)`, and any other integer at the size of `base`. */
const struct type *resized_type(struct parser *parser, const struct type *original,
				const struct type *base);
/* A switch, from its `{` on. */
const struct type *parse_cases(struct parser *parser, const struct expression *selector);
/* parse_attributes.c: what follows `attributes(`. */
const struct type *parse_attributes(struct parser *parser);

/* parse_struct.c */
const struct type *parse_struct(struct parser *parser, const struct name *tag);
const struct syscall *parse_syscall(struct parser *parser, const struct name *name);
