#include "stack/frame_rule.h"

#include <dwarf.h>

#include "base/memory.h"

enum {
	DEEPEST_FORMULA = 16
};

struct formula {
	const Dwarf_Op *ops;
	size_t count;
};

/* libdw works a frame out anew at each request, which takes far longer than following this. */
struct frame_rule {
	struct formula frame_address;
	bool is_signal, is_last;
	unsigned return_column;
	unsigned count;
	/* The other registers are as the caller had them. */
	struct changed_register {
		unsigned column;
		struct formula place;
	} changed[];
};

static struct formula keep(struct arena *arena, const Dwarf_Op *ops, size_t count)
{
	return (struct formula){ arena_copy(arena, ops, count * sizeof(*ops)), count };
}

const struct frame_rule *frame_rule_at(const struct binary *binary, uint64_t address,
				       struct arena *arena)
{
	AUTO_FREE Dwarf_Frame *frame = binary_frame(binary, address);
	struct changed_register changed[MOST_REGISTERS];
	struct frame_rule rule = { 0 };
	Dwarf_Op room[3], *ops;
	size_t count;

	if (!frame || dwarf_frame_cfa(frame, &ops, &count) || !count)
		return NULL;
	rule.frame_address = keep(arena, ops, count);
	rule.return_column = (unsigned)dwarf_frame_info(frame, NULL, NULL, &rule.is_signal);
	for (unsigned column = 0; column < MOST_REGISTERS; column++) {
		if (dwarf_frame_register(frame, (int)column, room, &ops, &count))
			return NULL;
		if (count)
			changed[rule.count++] =
				(struct changed_register){ column, keep(arena, ops, count) };
		else if (ops && column == rule.return_column)
			rule.is_last = true;
	}

	struct frame_rule *kept =
		arena_allocate(arena, sizeof(rule) + rule.count * sizeof(*changed));
	*kept = rule;
	memcpy(kept->changed, changed, rule.count * sizeof(*changed));
	return kept;
}

bool frame_rule_is_signal(const struct frame_rule *rule)
{
	return rule->is_signal;
}

struct evaluation {
	struct sample *sample;
	uint64_t frame_address;
	/* The result is the register's value, rather than where that is saved. */
	bool is_value;
	unsigned depth;
	uint64_t stack[DEEPEST_FORMULA];
};

static bool push(struct evaluation *evaluation, uint64_t value)
{
	if (evaluation->depth == DEEPEST_FORMULA)
		return false;
	evaluation->stack[evaluation->depth++] = value;
	return true;
}

static bool push_register(struct evaluation *evaluation, uint64_t number, uint64_t offset)
{
	uint64_t value;

	return register_get(&evaluation->sample->registers, number, &value) &&
	       push(evaluation, value + offset);
}

/* These are all that compilers and linkers use for frames. */
static bool combine(uint8_t atom, uint64_t *left, uint64_t right)
{
	if (atom == DW_OP_plus)
		*left += right;
	else if (atom == DW_OP_minus)
		*left -= right;
	else if (atom == DW_OP_mul)
		*left *= right;
	else if (atom == DW_OP_and)
		*left &= right;
	else if (atom == DW_OP_shl)
		*left <<= right % 64;
	else if (atom == DW_OP_ge)
		*left = (int64_t)*left >= (int64_t)right;
	else
		return false;
	return true;
}

static bool change_top(struct evaluation *evaluation, const Dwarf_Op *op)
{
	uint64_t *top = &evaluation->stack[evaluation->depth - 1];

	switch (op->atom) {
	case DW_OP_plus_uconst:
		*top += op->number;
		return true;
	case DW_OP_deref:
		return sample_read(evaluation->sample, *top, top);
	case DW_OP_stack_value:
		return evaluation->is_value = true;
	case DW_OP_drop:
		evaluation->depth--;
		return true;
	default:
		return --evaluation->depth && combine(op->atom, top - 1, *top);
	}
}

static bool perform(struct evaluation *evaluation, const Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_call_frame_cfa:
		return push(evaluation, evaluation->frame_address);
	case DW_OP_regx:
		evaluation->is_value = true;
		return push_register(evaluation, op->number, 0);
	case DW_OP_bregx:
		return push_register(evaluation, op->number, op->number2);
	case DW_OP_breg0 ... DW_OP_breg31:
		return push_register(evaluation, op->atom - DW_OP_breg0, op->number);
	case DW_OP_lit0 ... DW_OP_lit31:
		return push(evaluation, op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return push(evaluation, op->number);
	default:
		return evaluation->depth && change_top(evaluation, op);
	}
}

static inline bool evaluate(struct evaluation *evaluation, const struct formula *formula,
			    uint64_t *result)
{
	const Dwarf_Op *ops = formula->ops;

	evaluation->depth = 0;
	evaluation->is_value = false;
	/* Nearly every register is saved at an offset in the frame. */
	if (formula->count == 2 && ops[0].atom == DW_OP_call_frame_cfa &&
	    ops[1].atom == DW_OP_plus_uconst) {
		*result = evaluation->frame_address + ops[1].number;
		return true;
	}
	for (size_t i = 0; i < formula->count; i++)
		if (!perform(evaluation, &ops[i]))
			return false;
	if (evaluation->depth)
		*result = evaluation->stack[evaluation->depth - 1];
	return evaluation->depth;
}

enum step frame_rule_step(const struct frame_rule *rule, struct sample *sample)
{
	const struct machine *machine = sample->machine;
	struct evaluation evaluation = { sample };
	struct registers caller = sample->registers;
	uint64_t value;

	if (rule->is_last)
		return STEP_LAST;
	if (!evaluate(&evaluation, &rule->frame_address, &evaluation.frame_address))
		return STEP_FAILED;
	caller.known &= ~(1ULL << machine->sp);
	for (const struct changed_register *changed = rule->changed;
	     changed < rule->changed + rule->count; changed++) {
		if (evaluate(&evaluation, &changed->place, &value) &&
		    (evaluation.is_value || sample_read(sample, value, &value)))
			register_set(&caller, changed->column, value);
		else
			caller.known &= ~(1ULL << changed->column);
	}
	if (!register_get(&caller, machine->sp, &value))
		register_set(&caller, machine->sp, evaluation.frame_address - machine->frame_bias);
	if (!register_get(&caller, rule->return_column, &caller.pc))
		return STEP_FAILED;
	sample->registers = caller;
	return STEP_TAKEN;
}
