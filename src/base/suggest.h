/* Finds the name that a user most likely meant. */
#pragma once

#include <stddef.h>

struct suggestion {
	const char *typed;
	/* NULL until some candidate is near enough. */
	const char *best;
	size_t distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *candidate);
