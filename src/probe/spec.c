#include "probe/spec.h"

#include <ctype.h>

#include "base/buffer.h"
#include "base/memory.h"

enum {
	LONGEST_SPEC = 16 << 10,
	LAST_LINE = INT32_MAX,
};

size_t identifier_length(const char *text)
{
	size_t length = 0;

	while (isalpha((unsigned char)text[length]) || text[length] == '_' ||
	       (length && isdigit((unsigned char)text[length])))
		length++;
	return length;
}

size_t label_length(const char *text)
{
	size_t length = identifier_length(text);

	return length && text[length] == '=' && strncmp(text, "operator=", length + 1) != 0
		       ? length + 1
		       : 0;
}

/* As in `Cart::total() const`. */
static bool is_before_qualifier(const char *word, const char *end, const char *rest)
{
	rest += strspn(rest, " ");
	return end > word && end[-1] == ')' && identifier_length(rest) == strlen("const") &&
	       !strncmp(rest, "const", strlen("const"));
}

/* Spaces stay in a word between quotes or parentheses, as in `f(int, char)`. */
static struct error *split_words(char *text, struct buffer *words)
{
	for (char *from = text; *(from += strspn(from, " \t\r\n"));) {
		char *word = from, *to = from, quote = 0;

		for (int depth = 0;
		     *from && (quote || depth > 0 || !isspace((unsigned char)*from) ||
			       is_before_qualifier(word, to, from));
		     from++) {
			if (quote ? *from == quote : *from == '"' || *from == '\'') {
				quote ^= *from;
				continue;
			}
			if (!quote && !memchr(word, ';', to - word))
				depth += (*from == '(') - (*from == ')');
			*to++ = *from;
		}
		if (quote)
			return usage_error("a probe has a %c that is never closed; close it",
					   quote);
		from += *from != '\0';
		*to = '\0';
		BUFFER_PUSH(words, word);
	}
	return NULL;
}

/* If `text` ends in `mark` and a number, takes them off. */
static bool take_number(char *text, char mark, uint64_t *number)
{
	char *start = strrchr(text, mark), *end;

	if (!start || !isdigit((unsigned char)start[1]))
		return false;

	uint64_t value = strtoull(start + 1, &end, strncasecmp(start + 1, "0x", 2) ? 10 : 16);
	if (*end)
		return false;
	*start = '\0';
	*number = value < LAST_LINE ? value : LAST_LINE;
	return true;
}

static bool is_source_name(const char *text)
{
	static const char *const endings[] = { ".c",   ".h",   ".cc", ".cpp", ".cxx", ".C",  ".hh",
					       ".hpp", ".hxx", ".rs", ".go",  ".S",   ".inc" };
	const char *ending = strrchr(text, '.');

	for (size_t i = 0; ending && i < COUNT_OF(endings); i++)
		if (!strcmp(ending, endings[i]))
			return true;
	return false;
}

static void parse_listed_lines(char *place, struct probe_spec *spec)
{
	uint64_t count = 0;

	spec->kind = ON_LINES;
	spec->last_line = LAST_LINE;
	if (!take_number(place, '-', &spec->last_line))
		take_number(place, '+', &count);
	take_number(place, ':', &spec->number);
	if (count)
		spec->last_line = spec->number + count - 1;
}

static void parse_position(char *place, struct probe_spec *spec)
{
	char *mark = strchr(place, ';');

	if (mark) {
		spec->kind = ON_PATTERN;
		spec->pattern = mark + 1;
		*mark = '\0';
	} else if ((mark = strrchr(place, '%')) && !strcmp(mark, "%return")) {
		spec->kind = ON_RETURN;
		*mark = '\0';
	} else if (take_number(place, '+', &spec->number)) {
		spec->kind = ON_OFFSET;
	} else if (take_number(place, ':', &spec->number)) {
		spec->kind = ON_LINES;
		spec->last_line = spec->number;
	}
}

static bool parse_marker(char *place, struct probe_spec *spec)
{
	place += *place == '%';
	place += strncmp(place, "sdt_", strlen("sdt_")) ? 0 : strlen("sdt_");
	spec->kind = ON_MARKER;
	spec->pattern = strchr(place, ':') ? strsep(&place, ":") : "*";
	spec->function = place;
	return *place;
}

/* What no function's name has, once the position is taken off. */
static bool has_stray_mark(const char *name)
{
	if (strstr(name, "operator"))
		return false;
	for (const char *colon = name; (colon = strchr(colon, ':')); colon += 2)
		if (colon[1] != ':')
			return true;
	return strpbrk(name, "%+=");
}

static bool parse_place(char *place, bool is_listing, struct probe_spec *spec)
{
	if (*place == '%')
		return parse_marker(place, spec);
	(is_listing ? parse_listed_lines : parse_position)(place, spec);
	spec->function = strsep(&place, "@");
	spec->file = place;
	if (!spec->file && is_source_name(spec->function)) {
		spec->file = spec->function;
		spec->function = NULL;
		return spec->kind == ON_LINES || spec->kind == ON_PATTERN;
	}
	if (!is_listing && !spec->number && (spec->kind == ON_LINES || spec->kind == ON_OFFSET))
		spec->kind = ON_ENTRY;
	return *spec->function && !has_stray_mark(spec->function) && (!spec->file || *spec->file);
}

struct error *spec_parse(struct arena *arena, const char *text, bool is_listing,
			 struct probe_spec *spec)
{
	AUTO_BUFFER struct buffer words = { 0 };

	*spec = (struct probe_spec){ 0 };
	if (strlen(text) > LONGEST_SPEC)
		return usage_error("a probe is longer than %d bytes; shorten it", LONGEST_SPEC);
	TRY(split_words(arena_format(arena, "%s", text), &words));

	char *place = words.size ? *BUFFER_ELEMENTS(&words, char *) : arena_allocate(arena, 1);
	size_t label = label_length(place);
	if (label)
		spec->name = arena_format(arena, "%.*s", (int)label - 1, place);
	spec->place = arena_format(arena, "%s", place + label);
	if (!parse_place(place + label, is_listing, spec))
		return usage_error("'%s' names no place; write FUNC[@FILE][:LINE|+OFFSET|%%return|"
				   ";PATTERN], FILE:LINE or %%sdt_PROVIDER:NAME",
				   spec->place);
	spec->arguments = (const char **)arena_copy(arena, words.bytes, words.size) + 1;
	spec->argument_count = BUFFER_COUNT(&words, char *) - 1;
	return NULL;
}
