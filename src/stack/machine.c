#include "stack/machine.h"

#include <string.h>

/* Stacks are unwound where they are captured, so only this machine's kinds of code matter. */
#if defined(__x86_64__)
static const struct machine native = {
	8,
	16,
	.sp = 7,
	.fp = 6,
	.link = NO_REGISTER,
	.address_mask = UINT64_MAX,
	.places = { 10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0 },
};
static const struct machine narrow = {
	4,
	8,
	.sp = 4,
	.fp = 5,
	.link = NO_REGISTER,
	.address_mask = UINT32_MAX,
	.places = { 10, 11, 12, 5, 19, 4, 13, 14 },
};
#elif defined(__aarch64__)
static const struct machine native = {
	8,
	32,
	.sp = 31,
	.fp = 29,
	.link = 30,
	.address_mask = (1ULL << 48) - 1,
	.places = { 0,	1,  2,	3,  4,	5,  6,	7,  8,	9,  10, 11, 12, 13, 14, 15,
		    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31 },
};
static const struct machine narrow;
#else
static const struct machine native = {
	8,
	16,
	.sp = 15,
	.fp = 15,
	.link = 14,
	.frame_bias = 160,
	.address_mask = UINT64_MAX,
	.places = { 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18 },
};
static const struct machine narrow;
#endif

bool sample_init(struct sample *sample, const struct chunk *saved, const struct chunk *end)
{
	const __u64 *words = (const __u64 *)saved->bytes;
	const struct machine *machine = runs_32_bit_code(words) ? &narrow : &native;
	uint64_t mask = machine->word_size == sizeof(uint64_t) ? UINT64_MAX : UINT32_MAX;

	*sample = (struct sample){ machine, { words[SAVED_PC] }, saved, end, saved };
	for (unsigned i = 0; i < machine->register_count; i++)
		register_set(&sample->registers, i, words[machine->places[i]] & mask);
	return machine->word_size;
}

static bool holds(const struct chunk *chunk, uint64_t address, unsigned size)
{
	return chunk->kind == CHUNK_STACK && chunk->size >= size &&
	       address - chunk->key <= chunk->size - size;
}

bool sample_read(struct sample *sample, uint64_t address, uint64_t *word)
{
	const struct chunk *chunk = sample->recent;
	unsigned size = sample->machine->word_size;

	while (!holds(chunk, address, size)) {
		chunk = next_chunk(chunk);
		if (chunk >= sample->end)
			chunk = sample->first;
		if (chunk == sample->recent)
			return false;
	}
	sample->recent = chunk;
	/* The only narrow words are little-endian. */
	*word = 0;
	memcpy(word, chunk->bytes + (address - chunk->key), size == 4 ? 4 : sizeof(*word));
	return true;
}
