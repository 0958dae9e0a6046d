/* What the name of a function's section says about where it runs. */
#pragma once

#include "program/program.h"

/* Sets the hook's kind. A tracepoint that it filters is taken out of `sites`, to come back once. */
struct error *section_classify(const struct program *program, struct program_hook *hook,
			       struct buffer *sites);
/* Finds its calls or its sites. */
struct error *section_resolve(struct programs *programs, const struct program *program,
			      struct program_hook *hook, struct prober *prober,
			      struct buffer *sites);

/* Puts the hook's file and section before the message. NULL stays NULL. */
struct error *blame_hook(const struct program *program, const struct program_hook *hook,
			 struct error *error);
