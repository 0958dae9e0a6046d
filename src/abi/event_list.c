#include "abi/event_list.h"

#include <string.h>

#include "base/memory.h"

#define BLANKS " \t\r\n"
/* In double quotes, a shell keeps the backslash that protects `!`. */
#define MARKS "\\!"

static bool is_taken_whole(const struct event_list_reader *reader, const char *text)
{
	return reader->take_whole && reader->take_whole(reader->context, text);
}

static struct error *read_words(char *rest, const struct event_list_reader *reader,
				bool *is_negated)
{
	for (char *word; (word = strtok_r(rest, BLANKS, &rest));) {
		size_t marks = strspn(word, MARKS);

		*is_negated |= memchr(word, '!', marks) != NULL;
		if (word[marks])
			TRY(reader->add_word(reader->context, word + marks, *is_negated));
	}
	return NULL;
}

struct error *read_event_list(const char *list, const struct event_list_reader *reader)
{
	static const char habit[] = "trace=";
	AUTO_FREE char *copy = format_string(
		"%s", list + (strncmp(list, habit, strlen(habit)) ? 0 : strlen(habit)));
	bool is_negated = false;

	if (!copy[strspn(copy, MARKS BLANKS ",")])
		return usage_error(
			"-e needs a list such as 'openat,%%network' (see: calltap list)");
	if (is_taken_whole(reader, copy))
		return NULL;
	for (char *rest = copy, *item; (item = strtok_r(rest, ",", &rest));)
		if (!is_taken_whole(reader, item))
			TRY(read_words(item, reader, &is_negated));
	return NULL;
}
