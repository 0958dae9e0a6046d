#include "summary/statistics.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"

/* Where the bin is, or would go. */
static uint32_t place_of(const struct statistics *statistics, unsigned key)
{
	uint32_t low = 0, high = statistics->bin_count;

	while (low < high) {
		uint32_t middle = (low + high) / 2;

		if (statistics->bins[middle].key < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void add_to_bin(struct statistics *statistics, unsigned key, uint64_t count)
{
	uint32_t place = place_of(statistics, key), used = statistics->bin_count;

	if (place == used || statistics->bins[place].key != key) {
		statistics->bins = reallocate(statistics->bins, (used + 1) * sizeof(struct bin));
		memmove(statistics->bins + place + 1, statistics->bins + place,
			(used - place) * sizeof(struct bin));
		statistics->bins[place] = (struct bin){ .key = key };
		statistics->bin_count++;
	}
	statistics->bins[place].count += count;
}

void statistics_add(struct statistics *statistics, const struct tally *tally, unsigned bucket,
		    unsigned error)
{
	statistics->calls += tally->calls;
	if (error) {
		statistics->errors += tally->calls;
		add_to_bin(statistics, FIRST_ERROR_BIN + error, tally->calls);
	}
	if (bucket != NO_BUCKET) {
		tally_merge(&statistics->timed, tally);
		add_to_bin(statistics, bucket, tally->calls);
	}
}

void statistics_deinit(struct statistics *statistics)
{
	free(statistics->bins);
}

const struct bin *first_error_bin(const struct statistics *statistics)
{
	return statistics->bins ? statistics->bins + place_of(statistics, FIRST_ERROR_BIN) : NULL;
}

uint64_t bucket_start(unsigned bucket)
{
	unsigned shift = MAX(bucket >> BUCKET_BITS, 1) - 1;

	return (uint64_t)(bucket - (shift << BUCKET_BITS)) << shift;
}

uint64_t statistics_mean(const struct statistics *statistics)
{
	return statistics->timed.wall.total / statistics->timed.calls;
}

double statistics_deviation(const struct statistics *statistics)
{
	const struct tally *timed = &statistics->timed;
	unsigned __int128 total = timed->wall.total;
	unsigned __int128 squares =
		(unsigned __int128)timed->squares_high << 64 | timed->squares_low;

	if (timed->calls < 2)
		return 0;

	/* In integers, since the two sums can agree in more digits than a double has. */
	unsigned __int128 scatter = squares - total * total / timed->calls;
	return sqrt((double)scatter / (double)(timed->calls - 1));
}

uint64_t statistics_percentile(const struct statistics *statistics, unsigned percent)
{
	const struct tally *timed = &statistics->timed;
	uint64_t rank = howmany(timed->calls * percent, 100), left = rank;
	const struct bin *bin = statistics->bins;

	if (rank == timed->calls)
		return timed->wall.most;
	if (rank <= 1)
		return timed->wall.least;
	for (; left > bin->count; bin++)
		left -= bin->count;

	uint64_t start = bucket_start(bin->key);
	uint64_t middle = start + (bucket_start(bin->key + 1) - start) / 2;
	return MIN(MAX(middle, timed->wall.least), timed->wall.most);
}
