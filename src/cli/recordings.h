/* calltap record, and -i. */
#pragma once

#include "cli/option_groups.h"
#include "output/printer.h"
#include "record/reader.h"

/* The recording that -i names. */
struct replay {
	FILE *file;
	struct reader reader;
	/* A flag for each of its points. */
	bool *wants_point;
};

/* Refuses an option that means nothing to a recording, or to a replay. */
struct error *check_option_applies(const struct options *options, const struct option_spec *spec);

struct error *create_recorder(const struct options *options, struct destination *destination,
			      struct format **format);

/* From here on, syscalls and sites in `options` are those of the recorded machine. */
struct error *replay_open(struct options *options, const char *path);
void replay_close(struct replay *replay);
/* `replay` may be NULL. */
bool replay_has_point(const struct replay *replay, const char *name);
struct error *replay_want_points(struct replay *replay, const char *glob);
/* Applies -e and -F to the recorded points. */
struct error *replay_choose_points(struct options *options);
struct error *replay_run(struct options *options, struct printer *printer);
