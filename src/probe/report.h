/* The answers of `calltap probe`, on standard output. */
#pragma once

#include "probe/probe.h"

/* `glob` may be NULL. Markers are listed too, as `%sdt_PROVIDER:NAME`. */
struct error *report_functions(struct prober *prober, const struct probe_target *target,
			       const char *glob);
struct error *report_lines(struct prober *prober, const struct probe_target *target,
			   const char *spec);
struct error *report_variables(struct prober *prober, const struct probe_target *target,
			       const char *spec);
struct error *report_ranges(struct prober *prober, const struct probe_target *target,
			    const char *spec);
struct error *report_sites(struct prober *prober, const struct probe_target *target,
			   const char *spec);

/* Control characters, which a file's names and sources may hold, are replaced. */
void report_line(const char *format, ...) PRINTF_LIKE(1);
