/* What the verifier's log says, in one line. */
#pragma once

#include "program/link.h"

/* For the caller to free. */
char *verifier_reason(const char *log);

/* Names the last line of the user's source that the verifier came to. */
struct error *explain_rejection(const struct program *program, const struct program_hook *hook,
				const struct linked_hook *linked, const char *log);
