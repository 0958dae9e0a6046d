/*
 * Programs that make syscalls and print the lines that the trace must hold:
 *
 *	TRACED(access, "/nowhere", R_OK);
 *	EXPECT("filename: \"/nowhere\", mode: R");
 *
 * In an expectation, `<*>` matches anything. A program starts in an empty directory of its own.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "syscall_numbers.h"

#define AS_REGISTERS(a, b, c, d, e, f, ...) \
	(long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f)

/* Makes the call directly, and returns its result or the negative errno. */
#define TRACED(name, ...) \
	traced(#name, NR_##name, AS_REGISTERS_OF(__VA_ARGS__ __VA_OPT__(, ) 0, 0, 0, 0, 0, 0, 0))
#define AS_REGISTERS_OF(...) AS_REGISTERS(__VA_ARGS__)
long traced(const char *name, long number, long a, long b, long c, long d, long e, long f);
/* For a call that TRACED cannot make. The program prints the line that it expects. */
void mark_next_call(void);

/* The last TRACED call shows these arguments, and its result as a number or an errno. */
#define EXPECT(...) expect_call(NULL, __VA_ARGS__)
/* The same, for a result that has a name or is an address. */
#define EXPECT_RESULT(result, ...) expect_call(result, __VA_ARGS__)
void expect_call(const char *result, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Ends the program if a step that only prepares a call has failed. */
#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))
_Noreturn void give_up(const char *condition, const char *file, int line);

/* Formats into memory that stays valid for the next 15 uses. */
const char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* How the fd prints, as /proc names it now: `3</etc/passwd>`. */
const char *fd_text(int fd);
/* How this process's id prints: `42 (name)`. */
const char *own_pid_text(void);

/* A copy that ends where its mapping does. */
void *at_page_end(const void *bytes, size_t size);
/* An address that nothing is mapped at. */
void *unmapped(void);

/* Calls that could change the machine are made only where this is true. */
bool in_guest(void);
