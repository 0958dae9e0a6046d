/* What the unit tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"
#include "base/memory.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define RUN_TESTS(...)                                             \
	int main(void)                                             \
	{                                                          \
		const struct CMUnitTest tests[] = { __VA_ARGS__ }; \
                                                                   \
		return cmocka_run_group_tests(tests, NULL, NULL);  \
	}

static inline void assert_ok(const struct error *error)
{
	if (error)
		fail_msg("%s", error->message);
}

/* Destroys the error. */
static inline void assert_fails(struct error *error, const char *message)
{
	assert_non_null(error);
	assert_string_equal(error->message, message);
	error_destroy(error);
}

/* splitmix64. Tests seed it with a constant, so a failure repeats. */
static inline uint64_t next_random(uint64_t *seed)
{
	uint64_t bits = *seed += 0x9e3779b97f4a7c15ULL;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ULL;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111ebULL;
	return bits ^ bits >> 31;
}

static inline uint64_t random_below(uint64_t *seed, uint64_t bound)
{
	return next_random(seed) % bound;
}
