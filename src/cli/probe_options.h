#pragma once

#include "probe/probe.h"

struct typed_probe {
	struct probe_target target;
	const char *spec;
};

typedef struct error *probe_report(struct prober *prober, const struct probe_target *target,
				   const char *subject);

struct probe_options {
	struct prober prober;
	/* That of the next probe. */
	struct probe_target target;
	/* An array of struct typed_probe. */
	struct buffer typed;

	/* What `calltap probe` was asked. */
	probe_report *report;
	const char *subject;
	bool wants_ranges;
};
