/* Errors that carry their message. A function that can fail returns one, or NULL. */
#pragma once

enum exit_status {
	STATUS_FAILURE = 1,
	STATUS_USAGE = 2,
	STATUS_NOT_EXECUTABLE = 126,
	STATUS_NOT_FOUND = 127,
};

struct error {
	enum exit_status status;
	char *message;
};

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The message says what failed, why, and what to type next. `%m` stands for errno. */
struct error *error_create(enum exit_status status, const char *format, ...) PRINTF_LIKE(2)
	__attribute__((returns_nonnull));
void error_destroy(struct error *error);

#define failure(...) error_create(STATUS_FAILURE, __VA_ARGS__)
#define usage_error(...) error_create(STATUS_USAGE, __VA_ARGS__)

/* Returns from the caller if `call` fails. */
#define TRY(call)                               \
	do {                                    \
		struct error *failed_ = (call); \
		if (failed_)                    \
			return failed_;         \
	} while (0)

/* Prints the error, destroys it and returns its exit status. */
int error_report(struct error *error);

/* The name that starts each message. */
extern const char *speaker;

/* Prints one line on standard error. Control characters in it are replaced. */
void say(const char *format, ...) PRINTF_LIKE(1);
