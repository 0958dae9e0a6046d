/* Attaches the programs of probes, tracepoints and faults to their sites. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "type/site.h"
#include "wire/control.h"

/* A site, what to run there, and the cookie that it gets. */
struct point_hook {
	const struct site *site;
	int program;
	uint64_t cookie;
};

/* A zeroed set is empty. */
struct point_links {
	/* An array of struct point_link. */
	struct buffer each;
	uint64_t counted_misses;
};

/* With `has_uprobe_multi`, user sites' programs must have been loaded for that. Sorts `hooks`. */
struct error *points_attach(struct point_links *links, struct point_hook *hooks, size_t count,
			    bool has_uprobe_multi);
/* The hits that kprobes have missed since the last time that this was asked. */
uint64_t points_count_misses(struct point_links *links);
void points_detach(struct point_links *links);
