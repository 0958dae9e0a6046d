#include "strace/colour.h"

#include <ctype.h>
#include <stdio.h>

#include "output/print.h"

static const char word_letters[] =
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

static const struct {
	const char *key, *code;
} usual[PAINT_COUNT] = {
	[PAINT_NONE] = { NULL, "0" },		[PAINT_SYSCALL] = { "syscall=", "33" },
	[PAINT_ARGNAME] = { "argname=", "39" }, [PAINT_ARGVAL] = { "argval=", "35" },
	[PAINT_CALL] = { "call=", "33" },	[PAINT_CONST] = { "const=", "34" },
	[PAINT_COMMENT] = { "comment=", "36" }, [PAINT_PUNCT] = { "punct=", "0" },
	[PAINT_RETVAL] = { "retval=", "32" },	[PAINT_ERROR] = { "error=", "31" },
};

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

void palette_init(struct palette *palette, const char *choices)
{
	for (int i = 0; i < PAINT_COUNT; i++)
		snprintf(palette->codes[i], sizeof(palette->codes[i]), "%s", usual[i].code);
	for (const char *at = choices; at && *at; at += strspn(at, ":")) {
		const char *end = strchrnul(at, ':');

		for (int i = PAINT_SYSCALL; i < PAINT_COUNT; i++) {
			const char *code =
				starts_with(at, usual[i].key) ? at + strlen(usual[i].key) : end;

			if (code < end && code + strspn(code, "0123456789;") == end)
				snprintf(palette->codes[i], sizeof(palette->codes[i]), "%.*s",
					 (int)(end - code), code);
		}
		at = end;
	}
}

void palette_deinit(struct palette *palette)
{
	buffer_deinit(&palette->plain);
}

struct lexer {
	const char *at;
	enum {
		BEFORE_CALL,
		IN_ARGUMENTS,
		IN_RESULT,
		IN_ERROR
	} place;
};

/* Moves to just after `end`, or to the end of the text. */
static void skip_past(struct lexer *lexer, const char *end)
{
	const char *found = strstr(lexer->at, end);

	lexer->at = found ? found + strlen(end) : strchr(lexer->at, '\0');
}

static void skip_string(struct lexer *lexer)
{
	const char *at = lexer->at + 1;

	while (*at && *at != '"')
		at += *at == '\\' && at[1] ? 2 : 1;
	lexer->at = at + (*at == '"');
}

static enum paint read_word(struct lexer *lexer)
{
	const char *start = lexer->at, *end = lexer->at += strspn(start, word_letters);

	if (lexer->place == BEFORE_CALL && *end == '(') {
		lexer->place = IN_ARGUMENTS;
		return PAINT_SYSCALL;
	}
	if (lexer->place == BEFORE_CALL)
		return PAINT_NONE;
	if (lexer->place == IN_RESULT && *start == 'E' && starts_with(end, " (")) {
		lexer->place = IN_ERROR;
		return PAINT_ERROR;
	}
	if (lexer->place == IN_RESULT)
		return PAINT_RETVAL;
	if (*end == '=' || *end == '(')
		return *end == '=' ? PAINT_ARGNAME : PAINT_CALL;
	return isupper((unsigned char)*start) && !starts_with(start, "NULL") ? PAINT_CONST
									     : PAINT_ARGVAL;
}

/* A path, a name or a duration, or else a mark such as <unfinished ...>. */
static enum paint read_angled(struct lexer *lexer)
{
	bool is_resumption = starts_with(lexer->at, "<... ");
	bool is_mark = is_resumption || starts_with(lexer->at, "<unfinished ");

	if (is_resumption)
		lexer->place = IN_ARGUMENTS;
	skip_past(lexer, ">");
	return is_mark ? PAINT_NONE : PAINT_ARGVAL;
}

static enum paint read_token(struct lexer *lexer)
{
	const char *at = lexer->at;

	if (lexer->place == IN_ERROR) {
		skip_past(lexer, ")");
		lexer->place = IN_RESULT;
		return PAINT_ERROR;
	}
	if (strchr(word_letters, *at))
		return read_word(lexer);
	if (*at == '<' && at[1] != '<' && at[-1] != '<')
		return read_angled(lexer);
	if (starts_with(at, "/* ")) {
		skip_past(lexer, "*/");
		return PAINT_COMMENT;
	}
	if (*at == '"') {
		skip_string(lexer);
		return PAINT_ARGVAL;
	}
	lexer->at++;
	if (*at == '{' && lexer->place == BEFORE_CALL)
		lexer->place = IN_ARGUMENTS;
	if (starts_with(at - 1, " = "))
		lexer->place = IN_RESULT;
	if (lexer->place == IN_RESULT && (*at == '-' || *at == '?'))
		return PAINT_RETVAL;
	if (*at == '-' && isdigit((unsigned char)at[1]))
		return PAINT_ARGVAL;
	return lexer->place == BEFORE_CALL || *at == '-' ? PAINT_NONE : PAINT_PUNCT;
}

static void switch_to(struct buffer *out, const char **current, const char *code)
{
	if (!strcmp(*current, code))
		return;
	/* A code may have switched on more than the next one replaces. */
	buffer_append_string(out, strchr(*current, ';') ? "\033[0m\033[" : "\033[");
	buffer_append_string(out, code);
	buffer_append_char(out, 'm');
	*current = code;
}

void paint(struct palette *palette, struct buffer *out, size_t start, bool is_line_start)
{
	struct buffer *plain = &palette->plain;
	const char *current = palette->codes[PAINT_NONE];

	/* The lexer looks one character to each side. */
	plain->size = 0;
	buffer_append_char(plain, '\0');
	buffer_append(plain, out->bytes + start, out->size - start);
	buffer_append_char(plain, '\0');
	out->size = start;

	struct lexer lexer = { plain->bytes + 1, is_line_start ? BEFORE_CALL : IN_ARGUMENTS };
	for (const char *token = lexer.at; *token; token = lexer.at) {
		switch_to(out, &current, palette->codes[read_token(&lexer)]);
		buffer_append(out, token, (size_t)(lexer.at - token));
	}
	switch_to(out, &current, palette->codes[PAINT_NONE]);
}
