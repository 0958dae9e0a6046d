/* The spool gives back what it took, from memory and from its file. */
#include <string.h>

#include "live/spool.h"
#include "unit.h"

enum {
	BLOCK_SIZE = 1 << 20,
	BLOCKS = 48
};

TEST(blocks_come_back_whole_and_the_limit_holds)
{
	struct spool *spool = spool_create(BLOCK_SIZE, (uint64_t)BLOCKS * BLOCK_SIZE, false);
	AUTO_FREE char *sent = allocate(BLOCK_SIZE);
	AUTO_FREE char *expected = allocate(BLOCK_SIZE);
	AUTO_FREE char *received = allocate(BLOCK_SIZE);
	struct block *queue[BLOCKS];
	unsigned stored = 0, retrieved = 0, from_file = 0;
	uint32_t is_full = false;
	uint64_t seed = 3;

	spool_report_to(spool, &is_full);
	while (retrieved < 300) {
		for (uint64_t burst = random_below(&seed, 60); burst; burst--) {
			struct block *block = spool_store(
				spool, memset(sent, (int)stored, BLOCK_SIZE), BLOCK_SIZE - stored);

			assert_int_equal(!block, stored - retrieved == BLOCKS);
			assert_true(block || is_full);
			if (block)
				queue[stored++ % BLOCKS] = block;
		}
		for (uint64_t burst = random_below(&seed, 60);
		     retrieved < stored && (burst || stored >= 300);
		     burst -= burst > 0, retrieved++) {
			struct block *block = queue[retrieved % BLOCKS];

			from_file += !block->bytes;
			assert_int_equal(block->size, BLOCK_SIZE - retrieved);
			assert_ok(spool_retrieve(spool, block, &received));
			assert_true(!memcmp(received, memset(expected, (int)retrieved, BLOCK_SIZE),
					    BLOCK_SIZE - retrieved));
			assert_true(!is_full || stored - retrieved > BLOCKS / 2);
		}
		if (random_below(&seed, 2))
			spool_shrink(spool);
	}
	assert_true(from_file);
	spool_destroy(spool);
}

RUN_TESTS(cmocka_unit_test(blocks_come_back_whole_and_the_limit_holds))
