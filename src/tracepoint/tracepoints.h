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
/* Fails, as tracepoints_add() does, unless the kernel has some that match. */
struct error *tracepoints_check(const char *glob, struct arena *arena);
/* The full name of a tracepoint that is called so after its colon, or NULL. */
const char *tracepoint_called(const char *name, struct arena *arena);

/* fault.c */
void faults_add(bool is_major, struct buffer *sites);
bool is_fault_name(const char *name);

/* fields.c. The type of the record, from the text of the tracepoint's `format` file. */
struct error *parse_tracepoint(const char *name, const char *format, struct arena *arena,
			       const struct type **record, uint64_t *id);
