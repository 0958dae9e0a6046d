/*
 * libFuzzer's target for recordings: replays its input in every format. Any recording is a seed.
 * Mutations are made inside a block, which is then packed again, so that they pass its checksum.
 */
#include "base/memory.h"
#include "checker.h"
#include "filter/filter.h"
#include "target.h"

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

enum {
	GROWTH = 64,
	/* One mutation in so many is left to damage the file itself. */
	RAW_SHARE = 16
};

static struct error *replay(struct reader *reader, FILE *file, bool is_verbose)
{
	TRY(reader_init(reader, file, "input"));

	__attribute__((cleanup(checker_deinit))) struct checker checker;
	checker_init(&checker, &reader->opening, is_verbose);

	const struct event_filter limit = { .max_events = 5000 };
	__attribute__((cleanup(filter_stage_deinit))) struct filter_stage filter;
	filter_stage_init(&filter, &limit, &checker.sink);

	while (reader->state == READER_OPEN && !filter.sink.is_done)
		TRY(reader_advance(reader, &filter.sink));
	return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	FILE *file = fmemopen((void *)bytes, size, "r");
	struct reader reader;

	error_destroy(replay(&reader, file, size % 2));
	reader_deinit(&reader);
	fclose(file);
	return 0;
}

/* Leaves the reader at a block, of which larger ones are likelier. Returns false if it finds none.
 */
static bool find_block(struct block_reader *blocks, uint64_t offset)
{
	struct error *error;

	do
		error = read_block(blocks);
	while (!error && blocks->contents.size && blocks->end <= offset);
	error_destroy(error);
	return blocks->contents.size;
}

/* Kinds, sizes and flags are small numbers, and changing one leaves the rest readable. */
static void change_small_numbers(struct buffer *contents, unsigned *seed)
{
	for (int tries = 1 + rand_r(seed) % 8; tries; tries--) {
		uint8_t *byte = (uint8_t *)contents->bytes + (size_t)rand_r(seed) % contents->size;

		if (*byte < ' ')
			*byte = rand_r(seed) % (rand_r(seed) % 2 ? 2 : 17);
	}
}

static void mutate_block(struct block_reader *blocks, const uint8_t *bytes, size_t size,
			 unsigned *seed, struct buffer *out)
{
	static ZSTD_CCtx *compressor;
	struct buffer *contents = &blocks->contents;

	compressor = compressor ?: ZSTD_createCCtx();
	buffer_reserve(contents, GROWTH);
	if (rand_r(seed) % 4)
		change_small_numbers(contents, seed);
	else
		contents->size = LLVMFuzzerMutate((uint8_t *)contents->bytes, contents->size,
						  contents->size + GROWTH);
	buffer_append(out, bytes, blocks->start);
	put_block(compressor, contents, out);
	buffer_append(out, bytes + blocks->end, size - blocks->end);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
	FILE *file = fmemopen(bytes, size, "r");
	AUTO_BUFFER struct buffer mutated = { 0 };
	struct block_reader blocks;
	struct error *error = block_reader_init(&blocks, file, "input");

	if (!error && seed % RAW_SHARE && find_block(&blocks, seed / RAW_SHARE % size))
		mutate_block(&blocks, bytes, size, &seed, &mutated);
	error_destroy(error);
	block_reader_deinit(&blocks);
	fclose(file);
	if (!mutated.size || mutated.size > most)
		return LLVMFuzzerMutate(bytes, size, most);
	memcpy(bytes, mutated.bytes, mutated.size);
	return mutated.size;
}
