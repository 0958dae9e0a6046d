/* A summary's figures, against those worked out from every duration. */
#include <math.h>

#include "summary/statistics.h"
#include "unit.h"

enum {
	ROUNDS = 300,
	MOST_CALLS = 400
};

static uint64_t random_duration(uint64_t *seed, unsigned most_bits)
{
	return next_random(seed) >> (63 - random_below(seed, most_bits));
}

static int compare_durations(const void *left, const void *right)
{
	return ORDER_OF(*(const uint64_t *)left, *(const uint64_t *)right);
}

TEST(buckets_tile_all_durations)
{
	assert_int_equal(bucket_of(UINT64_MAX), BUCKET_COUNT - 1);
	for (unsigned bucket = 0; bucket < BUCKET_COUNT; bucket++) {
		uint64_t first = bucket_start(bucket), last = bucket_start(bucket + 1) - 1;

		assert_int_equal(bucket_of(first), bucket);
		assert_int_equal(bucket_of(last), bucket);
		assert_true(last - first <= first >> BUCKET_BITS);
	}
}

static void check_figures(const struct statistics *statistics, uint64_t *durations, size_t count)
{
	long double total = 0, scatter = 0;

	qsort(durations, count, sizeof(*durations), compare_durations);
	for (unsigned percent = 1; percent <= 100; percent++) {
		uint64_t exact = durations[(count * percent + 99) / 100 - 1];

		assert_in_range(statistics_percentile(statistics, percent), exact - exact / 32,
				exact + exact / 32);
	}
	for (size_t i = 0; i < count; i++)
		total += durations[i];
	for (size_t i = 0; i < count; i++)
		scatter += powl(durations[i] - total / count, 2);

	long double deviation = count > 1 ? sqrtl(scatter / (count - 1)) : 0;
	assert_true(fabsl(statistics_deviation(statistics) - deviation) <= 1 + deviation / 1e12);
	assert_int_equal(statistics_mean(statistics), (uint64_t)(total / count));
}

TEST(figures_match_the_durations)
{
	uint64_t seed = 1, durations[MOST_CALLS];

	for (int round = 0; round < ROUNDS; round++) {
		size_t count = 1 + random_below(&seed, MOST_CALLS);
		/* Long calls that differ little are the hard case for the deviation. */
		uint64_t base = round % 2 ? random_duration(&seed, 31) : 0;
		unsigned bits = 1 + (unsigned)random_below(&seed, 31);
		struct statistics statistics = { 0 };

		for (size_t i = 0; i < count; i++) {
			durations[i] = base + random_duration(&seed, bits);

			struct tally call = tally_of(durations[i], 0);
			statistics_add(&statistics, &call, bucket_of(durations[i]), i % 3);
		}
		check_figures(&statistics, durations, count);
		statistics_deinit(&statistics);
	}
}

/* As the kernel does, which sums each bucket up before user space sees it. */
TEST(tallies_add_up_like_their_calls)
{
	static struct tally tallies[BUCKET_COUNT];
	struct statistics by_call = { 0 }, by_tally = { 0 };
	uint64_t seed = 2;

	for (int i = 0; i < ROUNDS * MOST_CALLS; i++) {
		uint64_t duration = random_duration(&seed, 32);
		struct tally call = tally_of(duration, random_below(&seed, duration + 1));

		statistics_add(&by_call, &call, bucket_of(duration), 0);
		tally_merge(&tallies[bucket_of(duration)], &call);
	}
	for (unsigned bucket = BUCKET_COUNT; bucket-- > 0;)
		if (tallies[bucket].calls)
			statistics_add(&by_tally, &tallies[bucket], bucket, 0);

	assert_true(by_call.timed.squares_high > 0);
	assert_memory_equal(&by_call.timed, &by_tally.timed, sizeof(struct tally));
	assert_int_equal(by_call.bin_count, by_tally.bin_count);
	assert_memory_equal(by_call.bins, by_tally.bins, by_call.bin_count * sizeof(struct bin));
	statistics_deinit(&by_call);
	statistics_deinit(&by_tally);
}

RUN_TESTS(cmocka_unit_test(buckets_tile_all_durations),
	  cmocka_unit_test(figures_match_the_durations),
	  cmocka_unit_test(tallies_add_up_like_their_calls))
