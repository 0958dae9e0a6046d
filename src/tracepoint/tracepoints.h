/* Tracepoints and page faults, as sites. What the sites refer to is kept in `arena`. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "type/site.h"

/*
 * Appends a site for each tracepoint that matches the glob, unless `sites` has it. Its one
 * parameter, which has no name, is the tracepoint's record.
 */
struct error *tracepoints_add(const char *glob, struct arena *arena, struct buffer *sites);
/* Takes away those that match. */
void tracepoints_remove(const char *glob, struct buffer *sites);

/* fault.c */
void faults_add(bool is_major, struct buffer *sites);

/* fields.c. The type of the record, from the text of the tracepoint's `format` file. */
struct error *parse_tracepoint(const char *name, const char *format, struct arena *arena,
			       const struct type **record, uint64_t *id);
