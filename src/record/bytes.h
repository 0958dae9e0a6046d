/* Numbers as a recording holds them: LEB128, which has no byte order to get wrong. */
#pragma once

#include "base/buffer.h"

enum {
	LONGEST_VARINT = 10
};

/* Writes at `at`, and returns where the number ends. */
static inline char *write_varint(char *at, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		*at++ = (char)(number | 0x80);
	*at++ = (char)number;
	return at;
}

static inline void put_varint(struct buffer *out, uint64_t number)
{
	buffer_commit(out, write_varint(buffer_reserve(out, LONGEST_VARINT), number));
}

/* Keeps small negative numbers short. */
static inline uint64_t zigzag(uint64_t number)
{
	return number << 1 ^ -(number >> 63);
}

static inline uint64_t unzigzag(uint64_t number)
{
	return number >> 1 ^ -(number & 1);
}

/* Untrusted bytes. After the first fault it gives only zeros, so callers check once, at the end. */
struct cursor {
	const uint8_t *at, *end;
	const char *fault;
};

static inline size_t cursor_left(const struct cursor *cursor)
{
	return (size_t)(cursor->end - cursor->at);
}

static inline void cursor_fail(struct cursor *cursor, const char *fault)
{
	cursor->fault = cursor->fault ?: fault;
	cursor->at = cursor->end;
}

static inline uint64_t take_varint(struct cursor *cursor)
{
	const uint8_t *at = cursor->at;
	uint64_t number = 0;

	if (__builtin_expect(at < cursor->end && *at < 0x80, true))
		return *cursor->at++;
	for (unsigned shift = 0; shift < 64 && at < cursor->end; shift += 7) {
		number |= (uint64_t)(*at & 0x7f) << shift;
		if (*at++ < 0x80) {
			cursor->at = at;
			return number;
		}
	}
	cursor_fail(cursor, "a number has no end");
	return 0;
}

static inline uint64_t take_at_most(struct cursor *cursor, uint64_t most)
{
	uint64_t number = take_varint(cursor);

	if (number <= most)
		return number;
	cursor_fail(cursor, "a number is out of range");
	return 0;
}

/* How many things follow, of a byte or more each. */
static inline size_t take_count(struct cursor *cursor, uint64_t most)
{
	uint64_t count = take_at_most(cursor, most);

	if (count <= cursor_left(cursor))
		return count;
	cursor_fail(cursor, "a length reaches past the end of its block");
	return 0;
}

static inline void take_bytes(struct cursor *cursor, void *to, size_t size)
{
	if (size > cursor_left(cursor)) {
		cursor_fail(cursor, "an entry reaches past the end of its block");
		memset(to, 0, size);
		return;
	}
	memcpy(to, cursor->at, size);
	cursor->at += size;
}
