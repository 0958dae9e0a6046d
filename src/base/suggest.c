#include "base/suggest.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum {
	LONGEST = 64
};

/* Counts insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	unsigned char cost[LONGEST + 1][LONGEST + 1];

	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			if (!i || !j) {
				cost[i][j] = (unsigned char)(i + j);
				continue;
			}

			int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
			int differs = tolower((unsigned char)a[i - 1]) !=
				      tolower((unsigned char)b[j - 1]);
			best = MIN(best, cost[i - 1][j - 1] + differs);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = (unsigned char)best;
		}
	}
	return cost[a_length][b_length];
}

void suggestion_consider(struct suggestion *suggestion, const char *candidate)
{
	size_t typed_length = strlen(suggestion->typed), length = strlen(candidate);

	if (typed_length > LONGEST || length > LONGEST)
		return;

	size_t distance = edit_distance(suggestion->typed, typed_length, candidate, length);
	if (suggestion->best ? distance < suggestion->distance
			     : distance <= (typed_length + 1) / 2) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}
