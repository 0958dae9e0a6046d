/* How to get from a frame to its caller's, by a file's call frame information. */
#pragma once

#include "stack/machine.h"
#include "symbols/binary.h"

enum step {
	STEP_TAKEN,
	/* The frame is the thread's first. */
	STEP_LAST,
	STEP_FAILED,
};

struct frame_rule;

/* Returns NULL if the file has no rule for the address. */
const struct frame_rule *frame_rule_at(const struct binary *binary, uint64_t address,
				       struct arena *arena);
/* The frame is a signal's, so its "caller" was interrupted, and made no call. */
bool frame_rule_is_signal(const struct frame_rule *rule);
/* Changes the sample's registers only if the step is taken. */
enum step frame_rule_step(const struct frame_rule *rule, struct sample *sample);
