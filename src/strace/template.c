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

/* The number after `mark`, or 0 if they do not come next. */
static uint64_t take_number(struct reader *reader, const char *mark)
{
	size_t length = strlen(mark);

	if (strncmp(reader->at, mark, length) != 0 || !isdigit((unsigned char)reader->at[length]))
		return 0;
	return strtoull(reader->at + length, (char **)&reader->at, 0);
}

static void read_path(struct reader *reader, struct piece *piece)
{
	size_t depth = take_before_word(reader, '.');

	if (!depth && take(reader, "."))
		return;
	do
		piece->path[depth++] = read_word(reader).text;
	while (depth < LONGEST_REFERENCE && take_before_word(reader, '.'));
}

static void read_reference(struct reader *reader, struct piece *piece)
{
	if (*reader->at >= '1' && *reader->at <= '0' + SYSCALL_ARGUMENTS)
		piece->register_number = (uint8_t)(*reader->at++ - '0');
	else
		read_path(reader, piece);
	piece->wants_changed = take(reader, "'");
	piece->mask = take_number(reader, "&");
	piece->shift = take_number(reader, ">>") % 64;
	if (!take_before_word(reader, ':'))
		return;
	piece->style = find_style(read_word(reader).text);
	if (!piece->style)
		reader->mistake = "unknown style";
}

/* Names with slashes between them. */
static struct name read_constants(struct reader *reader)
{
	const char *start = reader->at;

	do
		read_word(reader);
	while (take_before_word(reader, '/'));
	return (struct name){ start, (size_t)(reader->at - start) };
}

static void read_test(struct reader *reader, struct piece *piece)
{
	piece->kind = take(reader, "-v") ? PIECE_VERBOSE_TEST : PIECE_TEST;
	if (piece->kind == PIECE_VERBOSE_TEST)
		return;
	piece->wants_contents = take(reader, "*");
	read_reference(reader, piece);
	piece->has_comparison = take(reader, "=");
	if (piece->has_comparison && is_word_start(*reader->at))
		piece->text = read_constants(reader);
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

static void read_body(struct reader *reader, struct piece *piece, enum piece_kind kind)
{
	piece->kind = kind;
	if (kind != PIECE_COMMENT)
		read_reference(reader, piece);
	if (take(reader, "("))
		piece->body = read_sequence(reader);
	if (!take(reader, "$)"))
		reader->mistake = "expected '(', a template and '$)'";
}

static void read_rest(struct reader *reader, struct piece *piece, enum piece_kind kind)
{
	piece->kind = kind;
	if (is_word_start(*reader->at))
		piece->text = read_word(reader);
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
		read_body(reader, piece, PIECE_EACH);
	} else if (take(reader, "%")) {
		read_body(reader, piece, PIECE_SPELLING);
	} else if (take(reader, "#")) {
		read_body(reader, piece, PIECE_COMMENT);
	} else if (take(reader, "*")) {
		read_rest(reader, piece, PIECE_REST);
	} else if (take(reader, "+")) {
		read_rest(reader, piece, PIECE_SET_FIELDS);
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
