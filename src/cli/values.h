/* The values that options take. Errors name `option`. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"

struct error *parse_count(const char *option, const char *text, uint64_t least, uint64_t most,
			  uint64_t *count);
/* Takes a suffix such as K, M or G. A bare number counts units of `unit` bytes. */
struct error *parse_size(const char *option, const char *text, uint64_t unit, uint64_t least,
			 uint64_t most, uint64_t *bytes);
/* Milliseconds, or a number with ns, us, ms or s after it. */
struct error *parse_duration(const char *option, const char *text, uint64_t *nanoseconds);
/* Appends, as uint32_t, ids separated by commas or white space, as pidof and pgrep print them. */
struct error *parse_ids(const char *option, const char *text, struct buffer *ids);
/* Gives the place of `text` among `words`, which are separated by `|`. */
struct error *parse_choice(const char *option, const char *text, const char *words,
			   unsigned *index);
