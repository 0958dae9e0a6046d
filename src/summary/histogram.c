/* Draws how long the calls of one row took. */
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "summary/tables.h"

enum {
	BAR_WIDTH = 40,
	/* Bar N is for the durations of N bits. */
	BAR_COUNT = 65
};

static int bar_of(uint64_t duration)
{
	return duration ? 64 - __builtin_clzll(duration) : 0;
}

/* In three digits or so: "512 ns", "1.02 us", "268 ms". */
static void print_start_of_bar(int bar, struct buffer *out)
{
	static const char *const units[] = { "ns", "us", "ms", "s " };
	double amount = bar ? ldexp(1, bar - 1) : 0;
	int unit = 0;

	for (; amount >= 1000 && unit < 3; unit++)
		amount /= 1000;
	buffer_printf(out, "%5.*f %s", unit ? (amount < 10) + (amount < 100) : 0, amount,
		      units[unit]);
}

void print_histogram(const struct statistics *statistics, struct buffer *out)
{
	uint64_t counts[BAR_COUNT] = { 0 }, tallest = 1;

	if (!statistics->timed.calls)
		return;
	for (const struct bin *bin = statistics->bins, *end = first_error_bin(statistics);
	     bin < end; bin++) {
		uint64_t *count = &counts[bar_of(bucket_start(bin->key))];

		*count += bin->count;
		tallest = MAX(tallest, *count);
	}
	for (int bar = bar_of(statistics->timed.wall.least);
	     bar <= bar_of(statistics->timed.wall.most); bar++) {
		buffer_append_string(out, "     ");
		print_start_of_bar(bar, out);
		buffer_append_string(out, " ..");
		print_start_of_bar(bar + 1, out);
		buffer_printf(out, " %10" PRIu64 " |", counts[bar]);
		/* Rounded up, so that the rare slow call shows. */
		buffer_repeat(out, '#', howmany(counts[bar] * BAR_WIDTH, tallest));
		buffer_append_char(out, '\n');
	}
	buffer_append_char(out, '\n');
}
