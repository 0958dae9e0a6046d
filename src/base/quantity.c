#include "base/quantity.h"

#include <string.h>

#include "base/memory.h"

bool read_duration(const char *text, uint64_t *nanoseconds)
{
	static const struct {
		const char *suffix;
		double nanoseconds;
	} units[] = { { "", 1e6 }, { "ns", 1 }, { "us", 1e3 }, { "ms", 1e6 }, { "s", 1e9 } };
	char *suffix;
	double number = strtod(text, &suffix);

	for (size_t i = 0; i < COUNT_OF(units) && suffix != text; i++) {
		double scaled = number * units[i].nanoseconds;

		if (!strcmp(suffix + strspn(suffix, " "), units[i].suffix) && scaled >= 0 &&
		    scaled < 1e18) {
			*nanoseconds = (uint64_t)scaled;
			return true;
		}
	}
	return false;
}
