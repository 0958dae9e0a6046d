/* The syntax of the lists that -e takes. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

struct event_list_reader {
	/* Gets each word. After a `!`, all that follow are negated. */
	struct error *(*add_word)(void *context, const char *word, bool is_negated);
	/* If set, it may take the whole list, or all that is between two commas: a file's name. */
	bool (*take_whole)(void *context, const char *text);
	void *context;
};

struct error *read_event_list(const char *list, const struct event_list_reader *reader);
