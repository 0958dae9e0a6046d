#include "symbols/convention.h"

#include <elf.h>
#include <sys/param.h>

#include "base/memory.h"
#include "symbols/machine.h"

enum {
	WORD = 8,
	/* Four long doubles on arm64. Of anything larger, only the alignment matters. */
	LARGEST_IN_REGISTERS = 64,
	MOST_SCALARS = 4096,
};

/* What the conventions ask about the scalars in a type. */
struct contents {
	/* For each of the first two words. */
	bool has_integer[2];
	uint32_t integers, floats, visits;
	uint64_t float_size, alignment;
	bool has_mixed_floats, is_packed, is_exotic;
};

static void add_scalar(struct contents *contents, const struct c_type *type, uint64_t offset)
{
	contents->alignment = MAX(contents->alignment, type->size);
	if (type->kind == C_FLOAT) {
		contents->has_mixed_floats |=
			contents->floats++ && contents->float_size != type->size;
		contents->float_size = type->size;
		return;
	}
	contents->integers++;
	for (uint64_t word = 0; word < COUNT_OF(contents->has_integer); word++)
		contents->has_integer[word] |=
			offset < (word + 1) * WORD && offset + type->size > word * WORD;
}

static void survey(struct contents *contents, struct c_type *type, uint64_t offset)
{
	c_complete(type);
	contents->is_exotic |= type->is_exotic && !type->is_passed_by_value;
	if (contents->visits++ > MOST_SCALARS) {
		contents->is_exotic = true;
	} else if (type->kind == C_ARRAY) {
		for (uint64_t i = 0; i < MIN(type->count, LARGEST_IN_REGISTERS); i++)
			survey(contents, type->inner, offset + i * type->inner->size);
	} else if (!c_has_members(type)) {
		contents->is_packed |= type->size && offset % type->size;
		add_scalar(contents, type, offset);
	}
	for (uint64_t i = 0; c_has_members(type) && i < type->count; i++) {
		const struct c_member *member = &type->members[i];
		uint64_t start = offset + member->bit_offset / 8;

		if (member->bit_size)
			add_scalar(contents, c_integer(type->arena, 1, false), start);
		else
			survey(contents, member->type, start);
	}
}

struct passing {
	enum {
		PASSED_UNKNOWN,
		PASSED_IN_REGISTERS,
		PASSED_ON_STACK,
		PASSED_BY_ADDRESS,
	} way;
	uint32_t registers, float_registers;
	/* Which words are in the ordinary registers. */
	bool is_integer[2];
	bool is_double_aligned;
};

static void classify_for_x86(const struct contents *contents, struct passing *passing)
{
	uint32_t words = passing->registers;

	memcpy(passing->is_integer, contents->has_integer, sizeof(passing->is_integer));
	passing->registers = contents->has_integer[0] + contents->has_integer[1];
	passing->float_registers = words - passing->registers;
	if (words > 2 || contents->is_packed || contents->float_size > WORD)
		passing->way = PASSED_ON_STACK;
}

static void classify_for_arm64_or_s390x(const struct c_type *type, const struct contents *contents,
					struct passing *passing)
{
	bool is_arm64 = machine->elf_id == EM_AARCH64;
	bool is_all_floats = !contents->integers && !contents->has_mixed_floats;
	bool fits = is_arm64 ? passing->registers <= 2 : type->size <= WORD && powerof2(type->size);

	if (is_all_floats && type->kind == C_UNION)
		passing->way = PASSED_UNKNOWN;
	else if (is_all_floats &&
		 (is_arm64 ? contents->floats <= 4 : contents->floats == 1 && fits))
		*passing = (struct passing){ PASSED_IN_REGISTERS, 0, contents->floats };
	else if (!fits)
		passing->way = PASSED_BY_ADDRESS;
}

static struct passing classify(struct c_type *type)
{
	struct contents contents = { 0 };

	survey(&contents, type, 0);

	uint32_t words = (MIN(type->size, LARGEST_IN_REGISTERS) + WORD - 1) / WORD;
	struct passing passing = {
		PASSED_IN_REGISTERS, words, 0, { true, true }, contents.alignment > WORD
	};
	if (type->is_passed_by_address)
		passing.way = PASSED_BY_ADDRESS;
	else if (contents.is_exotic || !(contents.integers + contents.floats))
		passing.way = PASSED_UNKNOWN;
	else if (machine->elf_id == EM_X86_64)
		classify_for_x86(&contents, &passing);
	else
		classify_for_arm64_or_s390x(type, &contents, &passing);
	return passing;
}

static struct storage in_registers(struct arena *arena, const struct passing *passing,
				   const uint8_t *registers, uint64_t size)
{
	struct part parts[2];
	size_t count = 0;

	if (!passing->registers)
		return storage_absent(arena, UNAVAILABLE, size);
	for (; count < COUNT_OF(parts) && count * WORD < size; count++)
		parts[count] = (struct part){ PART_VALUE, .size = MIN(WORD, size - count * WORD),
					      passing->is_integer[count]
						      ? register_term(arena, *registers++)
						      : NULL };
	return storage_of_parts(arena, parts, count);
}

static struct storage on_stack(struct calling_convention *convention, const struct passing *passing,
			       uint64_t size)
{
	struct arena *arena = convention->arena;
	uint64_t start = round_up(convention->stack, passing->is_double_aligned ? 2 * WORD : WORD);

	convention->stack = start + round_up(size, WORD);
	if (HOST_IS_BIG_ENDIAN && size < WORD)
		start += WORD - size;
	return storage_memory(arena,
			      term_apply(arena, OP_ADD,
					 register_term(arena, machine->stack_pointer),
					 machine->stack_arguments + start),
			      size, convention->is_kernel);
}

struct storage convention_next(struct calling_convention *convention, struct c_type *argument)
{
	struct passing passing = classify(argument);
	struct arena *arena = convention->arena;

	convention->is_lost |= passing.way == PASSED_UNKNOWN;
	if (convention->is_lost)
		return storage_absent(arena, UNAVAILABLE, argument->size);
	if (passing.way == PASSED_BY_ADDRESS)
		return storage_memory(
			arena,
			storage_number(arena, convention_next(convention, c_pointer_to(argument))),
			argument->size, convention->is_kernel);
	if (passing.way == PASSED_ON_STACK)
		return on_stack(convention, &passing, argument->size);

	bool is_arm64 = machine->elf_id == EM_AARCH64;
	uint32_t first =
		round_up(convention->registers, is_arm64 && passing.is_double_aligned ? 2 : 1);
	uint32_t floats = convention->float_registers + passing.float_registers;
	bool fits = first + passing.registers <= machine->argument_count &&
		    floats <= machine->float_argument_count;
	/* On arm64, registers that one argument passed over are not given to a later one. */
	if (fits || is_arm64) {
		convention->registers = MIN(first + passing.registers, machine->argument_count);
		convention->float_registers = MIN(floats, machine->float_argument_count);
	}
	return fits ? in_registers(arena, &passing, machine->arguments + first, argument->size)
		    : on_stack(convention, &passing, argument->size);
}

static struct passing classify_result(struct c_type *result)
{
	struct passing passing = classify(result);

	if (result->kind == C_FLOAT && machine->elf_id == EM_X86_64 && !result->is_exotic)
		return (struct passing){ PASSED_IN_REGISTERS };
	if (passing.way == PASSED_ON_STACK ||
	    (c_has_members(result) && (machine->elf_id == EM_S390 ||
				       (passing.way == PASSED_UNKNOWN && result->size > 2 * WORD))))
		passing.way = PASSED_BY_ADDRESS;
	return passing;
}

struct calling_convention convention_begin(struct c_type *result, bool is_kernel)
{
	struct calling_convention convention = { result->arena, is_kernel };

	/* The address at which to leave a result comes first, but arm64 has a register for it. */
	if (result->kind != C_VOID && machine->elf_id != EM_AARCH64) {
		struct passing passing = classify_result(result);

		convention.registers = passing.way == PASSED_BY_ADDRESS;
		convention.is_lost = passing.way == PASSED_UNKNOWN;
	}
	return convention;
}

struct storage convention_result(struct c_type *result, bool is_kernel)
{
	struct passing passing = classify_result(result);
	struct arena *arena = result->arena;

	if (passing.way == PASSED_IN_REGISTERS)
		return in_registers(arena, &passing, machine->results, result->size);
	/* Only x86-64 gives that address back. */
	if (passing.way == PASSED_BY_ADDRESS && machine->elf_id == EM_X86_64)
		return storage_memory(arena, register_term(arena, machine->results[0]),
				      result->size, is_kernel);
	return storage_absent(arena, UNAVAILABLE, result->size);
}
