#include "cli/values.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <strings.h>

#include "base/memory.h"
#include "base/quantity.h"

/* Returns what follows the number, or NULL if there is none. */
static const char *scan_whole_number(const char *text, uint64_t *number)
{
	char *end;

	text += strspn(text, " \t");
	if (!isdigit((unsigned char)*text))
		return NULL;
	/* One that is too large comes out as the largest, which is past every limit. */
	*number = strtoull(text, &end, 10);
	return end + strspn(end, " \t\r\n");
}

struct error *parse_count(const char *option, const char *text, uint64_t least, uint64_t most,
			  uint64_t *count)
{
	const char *rest = scan_whole_number(text, count);

	if (!rest || *rest || *count < least || *count > most)
		return usage_error("%s takes a whole number from %" PRIu64 " to %" PRIu64
				   ", not '%s'",
				   option, least, most, text);
	return NULL;
}

/* Returns 0 for a suffix that is no unit. */
static uint64_t unit_of(const char *suffix)
{
	static const char letters[] = "BKMGT";
	const char *letter = strchr(letters, toupper((unsigned char)*suffix++));

	if (!letter || (*suffix && strcasecmp(suffix, "B") != 0 && strcasecmp(suffix, "iB") != 0))
		return 0;
	return 1ULL << 10 * (letter - letters);
}

struct error *parse_size(const char *option, const char *text, uint64_t unit, uint64_t least,
			 uint64_t most, uint64_t *bytes)
{
	const char *suffix = scan_whole_number(text, bytes);

	if (suffix && *suffix)
		unit = unit_of(suffix);
	if (!suffix || !unit)
		return usage_error("%s takes a size such as 512K, 8M or 1G, not '%s'", option,
				   text);
	if (__builtin_mul_overflow(*bytes, unit, bytes) || *bytes > most)
		return usage_error("%s can be at most %" PRIu64 "M, not '%s'", option, most >> 20,
				   text);
	return *bytes < least ? usage_error("%s cannot be 0; give a size such as 8M", option)
			      : NULL;
}

struct error *parse_duration(const char *option, const char *text, uint64_t *nanoseconds)
{
	if (read_duration(text, nanoseconds))
		return NULL;
	return usage_error("%s takes milliseconds, such as 0.5, 20 or 2s, not '%s'", option, text);
}

struct error *parse_ids(const char *option, const char *text, struct buffer *ids)
{
	const char *rest = text;

	do {
		uint64_t number = 0;

		rest = scan_whole_number(rest, &number);
		if (!rest || !number || number > INT32_MAX)
			return usage_error(
				"%s takes ids such as 1234,5678, not '%s' (find one: pidof "
				"NAME)",
				option, text);

		uint32_t id = (uint32_t)number;
		BUFFER_PUSH(ids, id);
		rest += strspn(rest, ", \t\r\n");
	} while (*rest);
	return NULL;
}

struct error *parse_choice(const char *option, const char *text, const char *words, unsigned *index)
{
	const char *word = words;

	for (*index = 0; *word; ++*index) {
		size_t length = strcspn(word, "|");

		if (length == strlen(text) && !strncasecmp(word, text, length))
			return NULL;
		word += length + (word[length] != '\0');
	}
	return usage_error("%s takes %s, not '%s'", option, words, text);
}
