#include "abi/lexer.h"

#include <ctype.h>

/* The table would be rebuilt nine times on its way to this size. */
#undef HASH_INITIAL_NUM_BUCKETS
#undef HASH_INITIAL_NUM_BUCKETS_LOG2
#define HASH_INITIAL_NUM_BUCKETS_LOG2 14U
#define HASH_INITIAL_NUM_BUCKETS (1U << HASH_INITIAL_NUM_BUCKETS_LOG2)

struct symbol *lexer_intern(struct lexer *lexer, const char *text, size_t length)
{
	struct symbol *symbol;
	unsigned hash;

	HASH_FNV(text, length, hash);
	HASH_FIND_BYHASHVALUE(hh, lexer->symbols, text, length, hash, symbol);
	if (!symbol) {
		char *copy = memcpy(arena_allocate(&lexer->arena, length + 1), text, length);

		symbol = arena_allocate(&lexer->arena, sizeof(*symbol));
		symbol->name = (struct name){ copy, length };
		HASH_ADD_KEYPTR_BYHASHVALUE(hh, lexer->symbols, copy, length, hash, symbol);
	}
	return symbol;
}

static bool is_word_character(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

static size_t punctuation_length(const char *text)
{
	bool is_shift = (text[0] == '<' || text[0] == '>') && text[1] == text[0];

	return is_shift || (text[0] == '-' && text[1] == '>') ? 2 : 1;
}

/* Returns the end of the token at `text`. */
static const char *scan_token(struct lexer *lexer, const char *text, struct token *token)
{
	const char *end = text;

	if (isdigit((unsigned char)*text)) {
		token->kind = TOKEN_NUMBER;
		token->number = strtoull(text, (char **)&end, 0);
		return end;
	}
	if (text[0] == '\'' && text[1] && text[2] == '\'') {
		token->kind = TOKEN_NUMBER;
		token->number = (unsigned char)text[1];
		return text + 3;
	}
	while (*end == '%')
		end++;
	while (is_word_character(*end))
		end++;
	token->kind = end > text ? TOKEN_WORD : TOKEN_PUNCTUATION;
	if (end == text)
		end += punctuation_length(text);
	token->symbol = lexer_intern(lexer, text, (size_t)(end - text));
	return end;
}

void lexer_scan(struct lexer *lexer, const char *text, uint8_t file)
{
	struct token boundary = { .kind = TOKEN_END, .file = file, .line = 1 };
	const char *line_start = text;
	uint32_t line = 1;

	while (*text) {
		if (*text == '#') {
			text = strchrnul(text, '\n');
		} else if (*text == '\n') {
			line++;
			line_start = ++text;
		} else if (isspace((unsigned char)*text)) {
			text++;
		} else {
			struct token token = { .file = file, .line = line };

			if (text == line_start && *text != '}' && *text != ')')
				BUFFER_PUSH(&lexer->tokens, boundary);
			text = scan_token(lexer, text, &token);
			BUFFER_PUSH(&lexer->tokens, token);
			boundary.line = line;
		}
	}
	BUFFER_PUSH(&lexer->tokens, boundary);
}

void lexer_deinit(struct lexer *lexer)
{
	HASH_CLEAR(hh, lexer->symbols);
	buffer_deinit(&lexer->tokens);
	arena_deinit(&lexer->arena);
}
