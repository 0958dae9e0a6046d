/* How the JSON format writes values, and the notes that stand beside them. */
#pragma once

#include "abi/abi.h"
#include "base/buffer.h"
#include "type/value.h"

/* Members that follow `args`. Each is written only if it has something in it. */
enum json_note {
	NOTE_OUT,     /* what became of arguments that are both read and written */
	NOTE_FDS,     /* paths by fd */
	NOTE_DETAILS, /* what else is known of them */
	NOTE_CUT,     /* the values that are longer than shown */
	NOTE_BYTES,   /* in hex, the strings that are not UTF-8 */
	NOTE_ABSENT,  /* why the values that are null have none */
	NOTE_COUNT,
};

struct json_values {
	struct value_sink sink;
	struct buffer *line;
	struct buffer notes[NOTE_COUNT];
	/* The line, or NOTE_OUT. */
	struct buffer *out;
	const char *member;
	const struct abi *abi;
	/* The fds that NOTE_FDS has, since keys must not repeat. */
	struct buffer noted_fds;
	unsigned depth;
	struct json_level {
		const struct name *name;
		unsigned count;
	} levels[DEEPEST_NESTING];
};

/* Writes only printable ASCII, so that a line is safe on a terminal. Returns whether it is exact.
 */
bool print_json_string(struct buffer *out, const char *text, size_t size);

void json_values_init(struct json_values *values);
void json_values_deinit(struct json_values *values);

/* The values that follow belong to this member of the line's object. Notes name them by it. */
void json_values_begin(struct json_values *values, struct buffer *line, const char *member);
/* Appends the notes as members, and clears them. */
void json_values_end_line(struct json_values *values);
