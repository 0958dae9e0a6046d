/* A program's maps and globals, which become events at the end of the trace. */
#pragma once

#include <bpf/libbpf.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "event/event.h"
#include "type/site.h"

/* Appends a struct variable for each that has a type and can be listed. */
void variables_find(const struct bpf_object *object, struct arena *arena, struct buffer *variables);
void variables_add_sites(struct buffer *variables, struct buffer *sites);

struct variable_output {
	/* What each event starts with. */
	struct record head;
	const struct abi *abi;
	struct event_sink *sink;
};

/* Puts an event for each global, and for each entry of a map, from the loaded object. */
void variables_put(const struct buffer *variables, const struct bpf_object *object,
		   const struct variable_output *output);
