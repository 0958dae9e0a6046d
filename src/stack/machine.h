/* A thread as it was captured: its registers, by their DWARF numbers, and parts of its stack. */
#pragma once

#include "event/event.h"
#include "wire/stack.h"

enum {
	MOST_REGISTERS = 32,
	NO_REGISTER = MOST_REGISTERS
};

struct machine {
	uint8_t word_size;
	uint8_t register_count;
	uint8_t sp, fp;
	/* NO_REGISTER if a call pushes its return address. */
	uint8_t link;
	/* How far a frame's canonical address is above its caller's stack pointer. */
	uint8_t frame_bias;
	/* The rest of a return address may be a signature. */
	uint64_t address_mask;
	/* Each register's place among the saved words. */
	uint8_t places[MOST_REGISTERS];
};

struct registers {
	uint64_t pc;
	/* Bit N says whether values[N] is known. */
	uint64_t known;
	uint64_t values[MOST_REGISTERS];
};

struct sample {
	const struct machine *machine;
	struct registers registers;
	/* The event's chunks, and the one that was last read from. */
	const struct chunk *first, *end, *recent;
};

/* `saved` is a CHUNK_REGISTERS. Returns false for code of a kind that cannot be unwound. */
bool sample_init(struct sample *sample, const struct chunk *saved, const struct chunk *end);
/* Returns false if that word was not captured. */
bool sample_read(struct sample *sample, uint64_t address, uint64_t *word);

static inline bool register_get(const struct registers *registers, uint64_t number, uint64_t *value)
{
	if (number >= MOST_REGISTERS || !(registers->known >> number & 1))
		return false;
	*value = registers->values[number];
	return true;
}

static inline void register_set(struct registers *registers, unsigned number, uint64_t value)
{
	registers->values[number] = value;
	registers->known |= 1ULL << number;
}
