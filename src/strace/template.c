/* Compiles a template into pieces. */
#include <ctype.h>

#include "base/memory.h"
#include "strace/styles.h"

struct reader {
	struct arena *arena;
	const char *at;
	const char *mistake;
};

static const struct piece *read_sequence(struct reader *reader);

static bool take(struct reader *reader, const char *text)
{
	if (strncmp(reader->at, text, strlen(text)) != 0)
		return false;
	reader->at += strlen(text);
	return true;
}

static bool is_word_start(char c)
{
	return isalpha((unsigned char)c) || c == '_';
}

static struct name read_word(struct reader *reader)
{
	const char *start = reader->at;

	while (is_word_start(*reader->at) || isdigit((unsigned char)*reader->at))
		reader->at++;

	size_t length = (size_t)(reader->at - start);
	if (!length)
		reader->mistake = "expected a name";
	return (struct name){ memcpy(arena_allocate(reader->arena, length + 1), start, length),
			      length };
}

/* Whether `mark` comes next, with a name after it. */
static bool take_before_word(struct reader *reader, char mark)
{
	if (*reader->at != mark || !is_word_start(reader->at[1]))
		return false;
	reader->at++;
	return true;
}

static void read_reference(struct reader *reader, struct piece *piece)
{
	size_t depth = 0;

	if (!take(reader, ".")) {
		do
			piece->path[depth++] = read_word(reader).text;
		while (depth < LONGEST_REFERENCE && take_before_word(reader, '.'));
	}
	piece->wants_changed = take(reader, "'");
	if (!take_before_word(reader, ':'))
		return;
	piece->style = find_style(read_word(reader).text);
	if (!piece->style)
		reader->mistake = "unknown style";
}

static void read_test(struct reader *reader, struct piece *piece)
{
	piece->kind = take(reader, "-v") ? PIECE_VERBOSE_TEST : PIECE_TEST;
	if (piece->kind == PIECE_VERBOSE_TEST)
		return;
	read_reference(reader, piece);
	piece->mask = take(reader, "&") ? strtoull(reader->at, (char **)&reader->at, 0) : 0;
	piece->has_comparison = take(reader, "=");
	if (piece->has_comparison && is_word_start(*reader->at))
		piece->text = read_word(reader);
	else if (piece->has_comparison)
		piece->number = strtoull(reader->at, (char **)&reader->at, 0);
}

static void read_choice(struct reader *reader, struct piece *piece)
{
	piece->kind = PIECE_CHOICE;
	piece->body = read_sequence(reader);
	if (take(reader, "$|")) {
		struct piece *alternative = arena_allocate(reader->arena, sizeof(*alternative));

		read_choice(reader, alternative);
		piece->alternative = alternative;
	} else if (!take(reader, "$)")) {
		reader->mistake = "expected '$)'";
	}
}

static void read_loop(struct reader *reader, struct piece *piece)
{
	piece->kind = PIECE_EACH;
	read_reference(reader, piece);
	if (take(reader, "("))
		piece->body = read_sequence(reader);
	if (!take(reader, "$)"))
		reader->mistake = "expected '(', a template and '$)'";
}

/* Reads what follows a `$`. */
static void read_directive(struct reader *reader, struct piece *piece)
{
	piece->is_negated = *reader->at == '!';
	if (take(reader, "?") || take(reader, "!")) {
		read_test(reader, piece);
	} else if (take(reader, "(")) {
		read_choice(reader, piece);
	} else if (take(reader, "@")) {
		read_loop(reader, piece);
	} else if (take(reader, "*")) {
		piece->kind = PIECE_REST;
	} else if (take(reader, ",")) {
		piece->kind = PIECE_COMMA;
	} else if (take(reader, "/")) {
		piece->kind = PIECE_SPLIT;
	} else if (take(reader, ";")) {
		piece->text.text = "";
	} else {
		piece->kind = take(reader, "=")	  ? PIECE_LABELLED
			      : take(reader, "~") ? PIECE_SKIP
						  : PIECE_VALUE;
		read_reference(reader, piece);
	}
}

static const struct piece *read_sequence(struct reader *reader)
{
	const char *at = reader->at;

	if (reader->mistake || !*at || (at[0] == '$' && (at[1] == '|' || at[1] == ')')))
		return NULL;

	struct piece *piece = arena_allocate(reader->arena, sizeof(*piece));
	if (take(reader, "$")) {
		read_directive(reader, piece);
	} else {
		piece->text = (struct name){ at, strcspn(at, "$") };
		reader->at += piece->text.length;
	}
	piece->next = read_sequence(reader);
	return piece;
}

const struct piece *compile_template(struct arena *arena, const char *text, const char **mistake)
{
	struct reader reader = { arena, text };
	const struct piece *template = read_sequence(&reader);

	*mistake = reader.mistake
			   ?: *reader.at ? "no '$(' is open here"
		      : !template	 ? "expected a template"
					 : NULL;
	return *mistake ? NULL : template;
}
