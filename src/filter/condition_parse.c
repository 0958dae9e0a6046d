/* Reads a filter, in the syntax of the kernel's tracepoint filters. */
#include <ctype.h>
#include <errno.h>
#include <sys/param.h>

#include "base/memory.h"
#include "base/quantity.h"
#include "decode/decode.h"
#include "filter/condition.h"

enum {
	DEEPEST_CLAUSE = 64,
	LARGEST_ERRNO = 4095
};

struct condition_parser {
	struct condition *condition;
	struct arena *arena;
	const char *at;
	unsigned depth;
};

struct error *condition_error(const struct condition *condition, const char *place,
			      const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	AUTO_FREE char *problem = format_string_v(format, arguments);
	va_end(arguments);

	int column = (int)(place - condition->text);
	return usage_error("--filter: at column %d, '%.*s>>>%s': %s", column + 1, column,
			   condition->text, place, problem);
}

#define MISTAKE(parser, ...) condition_error((parser)->condition, (parser)->at, __VA_ARGS__)

static bool take(struct condition_parser *parser, const char *token)
{
	while (isspace((unsigned char)*parser->at))
		parser->at++;
	if (strncmp(parser->at, token, strlen(token)) != 0)
		return false;
	parser->at += strlen(token);
	return true;
}

static struct name take_text(struct condition_parser *parser, size_t length)
{
	char *copy = memcpy(arena_allocate(parser->arena, length + 1), parser->at, length);

	parser->at += length;
	return (struct name){ copy, length };
}

static void find_property(struct comparison *comparison)
{
	static const struct {
		const char *name;
		enum property property;
	} properties[] = {
		{ "ret", PROPERTY_RESULT },	   { "errno", PROPERTY_ERROR },
		{ "duration", PROPERTY_DURATION }, { "pid", PROPERTY_PID },
		{ "tid", PROPERTY_TID },	   { "common_pid", PROPERTY_TID },
		{ "common_cpu", PROPERTY_CPU },	   { "CPU", PROPERTY_CPU },
		{ "comm", PROPERTY_COMM },	   { "common_comm", PROPERTY_COMM },
		{ "COMM", PROPERTY_COMM },
	};

	for (size_t i = 0; i < COUNT_OF(properties) && comparison->depth == 1; i++)
		if (!strcmp(comparison->path[0].text, properties[i].name))
			comparison->property = properties[i].property;
}

static struct error *parse_field(struct condition_parser *parser, struct comparison *comparison)
{
	bool is_argument = take(parser, "args.");

	comparison->field_place = parser->at;
	do {
		size_t length = 0;

		while (isalnum((unsigned char)parser->at[length]) || parser->at[length] == '_')
			length++;
		if (!length || isdigit((unsigned char)*parser->at))
			return MISTAKE(parser, "expected a field, as in: fd == 3 && count > 4096");
		if (comparison->depth == LONGEST_FIELD_PATH)
			return MISTAKE(parser, "a field can be at most %d names deep",
				       LONGEST_FIELD_PATH);
		comparison->path[comparison->depth++] = take_text(parser, length);
	} while (take(parser, ".") || take(parser, "->"));
	if (!is_argument)
		find_property(comparison);
	return NULL;
}

static struct error *parse_relation(struct condition_parser *parser, enum relation *relation)
{
	static const char *const tokens[] = { "==", "!=", "<=", ">=", "<", ">", "&", "~" };

	for (*relation = 0; *relation < COUNT_OF(tokens) && strncmp(parser->at, "&&", 2) != 0;
	     ++*relation)
		if (take(parser, tokens[*relation]))
			return NULL;
	return MISTAKE(parser, "expected one of == != < <= > >= & ~");
}

static bool read_number(const char *text, uint64_t *number)
{
	char *end;

	errno = 0;
	*number = *text == '-' ? (uint64_t)strtoll(text, &end, 0) : strtoull(text, &end, 0);
	return end != text && !*end && !errno;
}

static bool read_error(const char *text, uint64_t *number)
{
	for (*number = 1; *number <= LARGEST_ERRNO; ++*number)
		if (!strcmp(error_name((int)*number).name ?: "-", text))
			return true;
	return read_number(text, number);
}

/* A failure may be written as the kernel's code has it: -ENOENT. */
static bool read_result(const char *text, uint64_t *number)
{
	if (*text != '-' || !isalpha((unsigned char)text[1]))
		return read_number(text, number);
	if (!read_error(text + 1, number))
		return false;
	*number = -*number;
	return true;
}

/* A bare word ends at a space, a parenthesis, `&&` or `||`. */
static size_t word_length(const char *word)
{
	size_t length = 0;

	while (word[length] && !isspace((unsigned char)word[length]) &&
	       !strchr("()&=\"'", word[length]) && strncmp(word + length, "||", 2) != 0)
		length++;
	return length;
}

/* Reads what follows a backslash, as traces write it. Returns -1, and stays, at anything else. */
static int take_escape(struct condition_parser *parser)
{
	static const char letters[] = "tnvfr\"'\\", meanings[] = "\t\n\v\f\r\"'\\";
	const char *letter = *parser->at ? strchr(letters, *parser->at) : NULL;
	bool is_hex = *parser->at == 'x';
	size_t length =
		MIN(strspn(parser->at + is_hex, is_hex ? "0123456789abcdefABCDEF" : "01234567"),
		    is_hex ? 2U : 3U);
	char digits[4] = "";

	if (letter) {
		parser->at++;
		return meanings[letter - letters];
	}
	if (!length)
		return -1;
	memcpy(digits, parser->at + is_hex, length);
	parser->at += is_hex + length;
	return (unsigned char)strtoul(digits, NULL, is_hex ? 16 : 8);
}

/* The parser is past the opening quote. */
static struct error *take_quoted(struct condition_parser *parser, struct comparison *comparison)
{
	bool is_glob = comparison->relation == MATCHES_GLOB;
	char quote = parser->at[-1], *text = arena_allocate(parser->arena, strlen(parser->at) + 1);
	char *end = text;

	while (*parser->at != quote) {
		if (!*parser->at)
			return condition_error(parser->condition, comparison->value_place,
					       "this quote is never closed");

		char c = *parser->at++;
		int escaped = c == '\\' ? take_escape(parser) : -1;

		if (is_glob && escaped > 0 && strchr("\\*?[", escaped))
			*end++ = '\\';
		*end++ = (char)(escaped < 0 ? c : is_glob && !escaped ? GLOB_NUL : escaped);
	}
	parser->at++;
	comparison->text = (struct name){ text, (size_t)(end - text) };
	return NULL;
}

static struct error *parse_value(struct condition_parser *parser, struct comparison *comparison)
{
	bool is_quoted = take(parser, "\"") || take(parser, "'");

	comparison->value_place = parser->at - is_quoted;
	if (is_quoted)
		TRY(take_quoted(parser, comparison));
	else if (word_length(parser->at))
		comparison->text = take_text(parser, word_length(parser->at));
	else
		return MISTAKE(parser, "expected a number, a name or a quoted string");

	const char *text = comparison->text.text;
	if (comparison->property == PROPERTY_DURATION)
		comparison->is_number = read_duration(text, &comparison->number);
	else if (comparison->property == PROPERTY_ERROR)
		comparison->is_number = read_error(text, &comparison->number);
	else if (comparison->property == PROPERTY_RESULT)
		comparison->is_number = !is_quoted && read_result(text, &comparison->number);
	else
		comparison->is_number = !is_quoted && read_number(text, &comparison->number);
	comparison->is_number &= comparison->relation != MATCHES_GLOB;
	return NULL;
}

static struct error *parse_comparison(struct condition_parser *parser, struct clause *clause)
{
	struct condition *condition = parser->condition;

	if (condition->count == MOST_COMPARISONS)
		return MISTAKE(parser, "a filter can have at most %d comparisons",
			       MOST_COMPARISONS);
	*clause = (struct clause){ CLAUSE_COMPARISON, condition->count++ };

	struct comparison *comparison = &condition->comparisons[clause->comparison];
	TRY(parse_field(parser, comparison));
	TRY(parse_relation(parser, &comparison->relation));
	return parse_value(parser, comparison);
}

static struct error *parse_joined(struct condition_parser *parser, bool is_or,
				  struct clause *clause);

static struct error *parse_operand(struct condition_parser *parser, struct clause *clause)
{
	if (++parser->depth > DEEPEST_CLAUSE)
		return MISTAKE(parser, "a filter can nest at most %d deep", DEEPEST_CLAUSE);
	if (take(parser, "!")) {
		TRY(parse_operand(parser, clause));
		*clause = (struct clause){ CLAUSE_NOT, .left = ARENA_KEEP(parser->arena, *clause) };
	} else if (take(parser, "(")) {
		TRY(parse_joined(parser, true, clause));
		if (!take(parser, ")"))
			return MISTAKE(parser, "expected &&, || or )");
	} else {
		TRY(parse_comparison(parser, clause));
	}
	parser->depth--;
	return NULL;
}

static struct error *parse_joined(struct condition_parser *parser, bool is_or,
				  struct clause *clause)
{
	TRY(is_or ? parse_joined(parser, false, clause) : parse_operand(parser, clause));
	if (!take(parser, is_or ? "||" : "&&"))
		return NULL;

	struct clause *right = arena_allocate(parser->arena, sizeof(*right));
	*clause = (struct clause){ is_or ? CLAUSE_OR : CLAUSE_AND,
				   .left = ARENA_KEEP(parser->arena, *clause), right };
	return parse_joined(parser, is_or, right);
}

struct error *condition_parse(const char *text, struct arena *arena,
			      const struct condition **condition)
{
	struct condition_parser parser = { arena_allocate(arena, sizeof(struct condition)), arena,
					   text };
	struct clause *root = arena_allocate(arena, sizeof(*root));

	parser.condition->text = text;
	parser.condition->root = root;
	TRY(parse_joined(&parser, true, root));
	if (*parser.at)
		return MISTAKE(&parser, "expected && or ||");
	*condition = parser.condition;
	return NULL;
}
