/* The code that fetches a filter's arguments, run by a small BPF machine, against the terms. */
#include <errno.h>

#include "base/arena.h"
#include "program/fetch.h"
#include "unit.h"

struct machine {
	uint64_t registers[MAX_BPF_REG];
	uint64_t frame[64];
	uint64_t saved_registers[32];
	uint64_t cookie;
};

static uint64_t load(const void *address, unsigned size)
{
	uint64_t word = 0;
	bool is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

	memcpy((char *)&word + (is_big_endian ? sizeof(word) - size : 0), address, size);
	return word;
}

/* Beyond the saved registers, memory is a function of its address, and a part of it faults. */
static int read_memory(const struct machine *machine, void *to, unsigned size, uint64_t address,
		       bool is_kernel)
{
	uint64_t seed = address + is_kernel, word = next_random(&seed);
	const char *saved = (const char *)machine->saved_registers;
	uint64_t offset = address - (uintptr_t)saved;
	bool is_saved = offset < sizeof(machine->saved_registers);

	if (!is_saved && word % 8 == 0) {
		memset(to, 0, size);
		return -EFAULT;
	}
	memcpy(to, is_saved ? saved + offset : (char *)&word, size);
	return 0;
}

static uint64_t evaluate(const struct machine *machine, const struct term *term, int *error)
{
	uint64_t word;

	if (term->kind == TERM_CONSTANT)
		return term->value;
	if (term->kind == TERM_CONTEXT)
		return (uintptr_t)machine->saved_registers;

	uint64_t left = evaluate(machine, term->left, error);
	if (term->kind == TERM_BINARY)
		return operate(term->operation, left, evaluate(machine, term->right, error));
	*error |= read_memory(machine, &word, term->size, left, term->is_kernel_memory);
	return load(&word, term->size);
}

static uint64_t compute(uint8_t operation, uint64_t left, uint64_t right)
{
	static const uint8_t opcodes[] = {
		[BPF_ADD] = OP_ADD,	   [BPF_SUB] = OP_SUBTRACT,    [BPF_MUL] = OP_MULTIPLY,
		[BPF_DIV] = OP_DIVIDE,	   [BPF_OR] = OP_OR,	       [BPF_AND] = OP_AND,
		[BPF_LSH] = OP_SHIFT_LEFT, [BPF_RSH] = OP_SHIFT_RIGHT,
	};

	if (operation == BPF_ARSH)
		return (uint64_t)((int64_t)left >> right);
	return operation == BPF_MOV ? right : operate(opcodes[operation], left, right);
}

static void call_helper(struct machine *machine, int32_t helper)
{
	uint64_t *r = machine->registers;

	r[0] = helper == BPF_FUNC_get_attach_cookie
		       ? machine->cookie
		       : (uint64_t)read_memory(machine, (void *)r[1], r[2], r[3],
					       helper == BPF_FUNC_probe_read_kernel);
	memset(r + 1, 0xee, 5 * sizeof(*r));
}

static void run(struct machine *machine, const struct bpf_insn *at)
{
	static const uint8_t sizes[] = { [BPF_B] = 1, [BPF_H] = 2, [BPF_W] = 4, [BPF_DW] = 8 };
	uint64_t *r = machine->registers;

	for (; at->code != (BPF_JMP | BPF_EXIT); at++) {
		uint64_t *target = &r[at->dst_reg];
		uint64_t right = BPF_SRC(at->code) == BPF_X ? r[at->src_reg] : (uint64_t)at->imm;

		if (BPF_CLASS(at->code) == BPF_ALU64) {
			*target = compute(BPF_OP(at->code), *target, right);
		} else if (BPF_CLASS(at->code) == BPF_LDX) {
			*target = load((char *)r[at->src_reg] + at->off, sizes[BPF_SIZE(at->code)]);
		} else if (BPF_CLASS(at->code) == BPF_STX) {
			*(uint64_t *)(*target + at->off) = r[at->src_reg];
		} else if (BPF_CLASS(at->code) == BPF_LD) {
			*target = (uint32_t)at[0].imm | (uint64_t)at[1].imm << 32;
			at++;
		} else if (BPF_OP(at->code) == BPF_CALL) {
			call_helper(machine, at->imm);
		} else if (BPF_OP(at->code) == BPF_JGE	 ? (uint32_t)*target >= right
			   : BPF_OP(at->code) == BPF_JLT ? *target < right
							 : *target > right) {
			at += at->off;
		}
	}
}

static const struct term *random_term(struct arena *arena, uint64_t *seed, int depth)
{
	static const struct term context = { TERM_CONTEXT };
	struct term *term = ARENA_NEW(arena, struct term, TERM_CONSTANT, .value = next_random(seed),
				      .size = 1 << random_below(seed, 4));
	uint64_t choice = random_below(seed, depth ? 6 : 2);

	if (choice == 1) {
		const struct term *offset =
			ARENA_NEW(arena, struct term, .value = random_below(seed, 60) * 4);

		term->kind = TERM_LOAD;
		term->is_kernel_memory = true;
		term->left = ARENA_NEW(arena, struct term, TERM_BINARY, OP_ADD, .left = &context,
				       .right = offset);
	} else if (choice > 1) {
		term->kind = choice == 2 ? TERM_LOAD : TERM_BINARY;
		term->operation = random_below(seed, OP_MAX + 1);
		term->is_kernel_memory = random_below(seed, 2);
		term->left = random_term(arena, seed, depth - 1);
		term->right = random_term(arena, seed, depth - 1);
	}
	return term;
}

/* Its one parameter is an integer, in one piece or two. */
static struct site random_site(struct arena *arena, uint64_t *seed)
{
	uint8_t size = 1 << random_below(seed, 4), second = random_below(seed, size);
	struct piece pieces[] = { { random_term(arena, seed, 4), size - second },
				  { random_term(arena, seed, 4), second } };
	struct field field = { .type = ARENA_NEW(arena, struct type, TYPE_INTEGER, size,
						 .is_signed = random_below(seed, 2)) };

	return (struct site){
		.point.parameters = ARENA_NEW(arena, struct type, TYPE_STRUCT, .count = 1,
					      .fields = ARENA_KEEP(arena, field)),
		.fetches =
			ARENA_NEW(arena, struct fetch, ARENA_KEEP(arena, pieces), second ? 2 : 1),
	};
}

static uint64_t expected_value(const struct machine *machine, const struct site *site, int *error)
{
	const struct type *type = site->point.parameters->fields->type;
	char bytes[sizeof(uint64_t)], *end = bytes;

	for (uint32_t i = 0; i < site->fetches->count; i++) {
		const struct piece *piece = &site->fetches->pieces[i];
		uint64_t word = evaluate(machine, piece->term, error);
		size_t start = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 8U - piece->size : 0;

		end = mempcpy(end, (char *)&word + start, piece->size);
	}

	uint64_t sign = type->is_signed ? 1ULL << (8 * type->size - 1) : 0;
	return (load(bytes, type->size) ^ sign) - sign;
}

TEST(each_site_gets_the_value_of_its_terms)
{
	enum {
		SITES = 2000,
		FIRST_INDEX = 7
	};
	static struct site sites[SITES];
	struct machine machine;
	struct arena arena = { 0 };
	struct code code = { 0 };
	uint64_t seed = 1, value;

	for (int i = 0; i < SITES; i++)
		sites[i] = i && random_below(&seed, 3) == 0 ? sites[i - 1]
							    : random_site(&arena, &seed);
	assert_ok(emit_fetcher(&code, sites, FIRST_INDEX, SITES, 1));
	for (int i = 0; i < SITES; i++) {
		int error = 0;

		machine = (struct machine){ { [1] = (uintptr_t)machine.saved_registers,
					      [2] = (uintptr_t)&value,
					      [10] = (uintptr_t)(machine.frame +
								 COUNT_OF(machine.frame)) },
					    .cookie = seed << 32 | (FIRST_INDEX + i) };
		for (size_t j = 0; j < COUNT_OF(machine.saved_registers); j++)
			machine.saved_registers[j] = next_random(&seed);
		run(&machine, code_at(&code, 0));
		assert_int_equal(value, expected_value(&machine, &sites[i], &error));
		assert_int_equal(machine.registers[0], error);
	}
	code_deinit(&code);
	arena_deinit(&arena);
}

RUN_TESTS(cmocka_unit_test(each_site_gets_the_value_of_its_terms))
