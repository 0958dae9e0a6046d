#include "symbols/expression.h"

#include <dwarf.h>
#include <sys/param.h>

#include "base/memory.h"
#include "symbols/c_type.h"
#include "symbols/machine.h"

enum {
	DEEPEST_STACK = 16,
	/* A variable, the frame's base, and the CFA. */
	DEEPEST_REFERENCE = 3,
};

struct evaluation {
	const struct vantage *vantage;
	const struct dwarf_expression *expression;
	int nesting;
	const struct term *stack[DEEPEST_STACK];
	size_t depth;
	enum part_kind kind;
	/* Why it has failed, or NULL. */
	const char *reason;
};

static struct part evaluate(const struct vantage *vantage,
			    const struct dwarf_expression *expression, int nesting);

static void push(struct evaluation *evaluation, const struct term *term)
{
	if (term && evaluation->depth < DEEPEST_STACK)
		evaluation->stack[evaluation->depth++] = term;
	else
		evaluation->reason = evaluation->reason ?: UNAVAILABLE;
}

static const struct term *peek(const struct evaluation *evaluation, uint64_t below)
{
	return below < evaluation->depth ? evaluation->stack[evaluation->depth - 1 - below] : NULL;
}

static const struct term *pop(struct evaluation *evaluation)
{
	return evaluation->depth ? evaluation->stack[--evaluation->depth] : NULL;
}

static const struct term *frame_address(const struct evaluation *evaluation)
{
	const struct vantage *vantage = evaluation->vantage;
	AUTO_FREE Dwarf_Frame *frame = binary_frame(vantage->binary, vantage->address);
	struct dwarf_expression rule = { 0 };

	if (!frame || dwarf_frame_cfa(frame, &rule.ops, &rule.count))
		return NULL;
	return evaluate(vantage, &rule, evaluation->nesting + 1).term;
}

static const struct term *frame_base(const struct evaluation *evaluation)
{
	const struct vantage *vantage = evaluation->vantage;
	Dwarf_Attribute attribute;
	struct dwarf_expression base = { dwarf_attr(vantage->function, DW_AT_frame_base,
						    &attribute) };

	if (dwarf_getlocation_addr(base.attribute, vantage->address, &base.ops, &base.count, 1) !=
	    1)
		return NULL;
	return evaluate(vantage, &base, evaluation->nesting + 1).term;
}

static const struct term *indexed_address(const struct evaluation *evaluation, const Dwarf_Op *op)
{
	Dwarf_Attribute entry;
	Dwarf_Addr address;

	if (dwarf_getlocation_attr(evaluation->expression->attribute, op, &entry) ||
	    dwarf_formaddr(&entry, &address))
		return NULL;
	return evaluation->vantage->locate(evaluation->vantage, address);
}

/* What a register held when the function began is known only then. */
static const struct term *entry_value(struct evaluation *evaluation, const Dwarf_Op *op)
{
	Dwarf_Attribute block;
	struct dwarf_expression inner = { &block };

	if (evaluation->vantage->is_entry &&
	    !dwarf_getlocation_attr(evaluation->expression->attribute, op, &block) &&
	    !dwarf_getlocation(&block, &inner.ops, &inner.count))
		return evaluate(evaluation->vantage, &inner, evaluation->nesting + 1).term;
	evaluation->reason = OPTIMIZED_OUT;
	return NULL;
}

static const struct term *operate_on_two(struct evaluation *evaluation, uint8_t atom)
{
	static const uint8_t atoms[] = {
		[OP_ADD] = DW_OP_plus,	      [OP_SUBTRACT] = DW_OP_minus,
		[OP_MULTIPLY] = DW_OP_mul,    [OP_AND] = DW_OP_and,
		[OP_OR] = DW_OP_or,	      [OP_SHIFT_LEFT] = DW_OP_shl,
		[OP_SHIFT_RIGHT] = DW_OP_shr,
	};
	struct arena *arena = evaluation->vantage->arena;
	const struct term *right = pop(evaluation), *left = pop(evaluation);

	for (size_t operation = 0; operation < COUNT_OF(atoms); operation++)
		if (atom && atoms[operation] == atom)
			return term_binary(arena, operation, left, right);
	if (atom == DW_OP_xor)
		return term_binary(arena, OP_SUBTRACT, term_binary(arena, OP_OR, left, right),
				   term_binary(arena, OP_AND, left, right));
	if (atom == DW_OP_shra && right && right->kind == TERM_CONSTANT && right->value < 64)
		return term_extend(arena, term_binary(arena, OP_SHIFT_RIGHT, left, right),
				   64 - right->value, true);
	evaluation->reason = evaluation->reason ?: OPTIMIZED_OUT;
	return NULL;
}

static const struct term *register_value(struct evaluation *evaluation, uint64_t number)
{
	/* The number after the last ordinary register's is a floating-point one's. */
	return number == machine->instruction_pointer
		       ? NULL
		       : register_term(evaluation->vantage->arena, number);
}

/* Returns what the operation leaves on the stack. */
static const struct term *result_of(struct evaluation *evaluation, const Dwarf_Op *op)
{
	const struct vantage *vantage = evaluation->vantage;
	struct arena *arena = vantage->arena;

	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		return term_constant(arena, op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return term_constant(arena, op->number);
	case DW_OP_addr:
		return vantage->locate(vantage, op->number);
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
		return indexed_address(evaluation, op);
	case DW_OP_reg0 ... DW_OP_reg31:
	case DW_OP_regx:
		evaluation->kind = PART_VALUE;
		return register_value(evaluation, op->atom == DW_OP_regx
							  ? op->number
							  : op->atom - DW_OP_reg0 + 0U);
	case DW_OP_breg0 ... DW_OP_breg31:
		return term_apply(arena, OP_ADD, register_value(evaluation, op->atom - DW_OP_breg0),
				  op->number);
	case DW_OP_bregx:
		return term_apply(arena, OP_ADD, register_value(evaluation, op->number),
				  op->number2);
	case DW_OP_fbreg:
		return term_apply(arena, OP_ADD, frame_base(evaluation), op->number);
	case DW_OP_call_frame_cfa:
		return frame_address(evaluation);
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		return entry_value(evaluation, op);
	case DW_OP_deref:
		return term_load(arena, pop(evaluation), sizeof(void *), vantage->is_kernel);
	case DW_OP_deref_size:
		return term_load(arena, pop(evaluation), op->number, vantage->is_kernel);
	case DW_OP_plus_uconst:
		return term_apply(arena, OP_ADD, pop(evaluation), op->number);
	case DW_OP_neg:
	case DW_OP_not:
		return term_binary(arena, OP_SUBTRACT,
				   term_constant(arena, -(op->atom == DW_OP_not)), pop(evaluation));
	case DW_OP_dup:
	case DW_OP_over:
		return peek(evaluation, op->atom == DW_OP_over);
	case DW_OP_pick:
		return peek(evaluation, op->number);
	case DW_OP_stack_value:
		evaluation->kind = PART_VALUE;
		return pop(evaluation);
	case DW_OP_form_tls_address:
	case DW_OP_GNU_push_tls_address:
		evaluation->reason = "thread-local";
		return NULL;
	default:
		return operate_on_two(evaluation, op->atom);
	}
}

static void step(struct evaluation *evaluation, const Dwarf_Op *op)
{
	if (op->atom == DW_OP_drop) {
		pop(evaluation);
	} else if (op->atom == DW_OP_swap) {
		const struct term *top = pop(evaluation), *below = pop(evaluation);

		push(evaluation, top);
		push(evaluation, below);
	} else if (op->atom != DW_OP_nop) {
		push(evaluation, result_of(evaluation, op));
	}
}

/* For an expression without pieces. */
static struct part evaluate(const struct vantage *vantage,
			    const struct dwarf_expression *expression, int nesting)
{
	struct evaluation evaluation = { vantage, expression, nesting, .kind = PART_MEMORY };

	if (!expression->count || nesting > DEEPEST_REFERENCE)
		evaluation.reason = OPTIMIZED_OUT;
	for (size_t i = 0; i < expression->count && !evaluation.reason; i++)
		step(&evaluation, &expression->ops[i]);
	return (struct part){ evaluation.kind, vantage->is_kernel, 0,
			      evaluation.reason ? NULL : pop(&evaluation), evaluation.reason };
}

static void add_bytes(struct arena *arena, const Dwarf_Block *block, uint64_t size,
		      struct buffer *parts)
{
	for (uint64_t offset = 0; offset < MIN(size, block->length); offset += sizeof(uint64_t)) {
		struct part part = { PART_VALUE, .size = MIN(MIN(size, block->length) - offset,
							     sizeof(uint64_t)) };
		uint64_t number = 0;

		memcpy((char *)&number + (HOST_IS_BIG_ENDIAN ? sizeof(number) - part.size : 0),
		       block->data + offset, part.size);
		part.term = term_constant(arena, number);
		BUFFER_PUSH(parts, part);
	}
}

static void add_piece(const struct vantage *vantage, const struct dwarf_expression *piece,
		      uint64_t size, struct buffer *parts)
{
	Dwarf_Block block;

	if (piece->count == 1 && piece->ops->atom == DW_OP_implicit_value &&
	    !dwarf_getlocation_implicit_value(piece->attribute, piece->ops, &block) &&
	    block.length >= size) {
		add_bytes(vantage->arena, &block, size, parts);
		return;
	}

	struct part part = evaluate(vantage, piece, 0);
	part.size = size;
	BUFFER_PUSH(parts, part);
}

/* Bytes that no part covers are absent. */
static struct storage assemble(struct arena *arena, const struct buffer *parts, uint64_t size)
{
	struct part rest = { PART_ABSENT, .reason = OPTIMIZED_OUT };
	AUTO_BUFFER struct buffer all = { 0 };

	BUFFER_FOR_EACH (const struct part, part, parts)
		BUFFER_PUSH(&all, *part);
	BUFFER_PUSH(&all, rest);
	return storage_slice(arena,
			     storage_of_parts(arena, BUFFER_ELEMENTS(&all, struct part),
					      BUFFER_COUNT(&all, struct part)),
			     0, size);
}

struct storage expression_storage(const struct vantage *vantage,
				  const struct dwarf_expression *expression, uint64_t size)
{
	struct dwarf_expression piece = { expression->attribute, expression->ops };
	AUTO_BUFFER struct buffer parts = { 0 };

	for (Dwarf_Op *op = expression->ops; op < expression->ops + expression->count; op++) {
		/* What follows a piece that is not of whole bytes is left absent. */
		if (op->atom == DW_OP_bit_piece)
			return assemble(vantage->arena, &parts, size);
		if (op->atom != DW_OP_piece) {
			piece.count++;
			continue;
		}
		add_piece(vantage, &piece, op->number, &parts);
		piece = (struct dwarf_expression){ expression->attribute, op + 1 };
	}
	if (!parts.size)
		add_piece(vantage, &piece, size ?: 1, &parts);
	return assemble(vantage->arena, &parts, size ?: 1);
}

struct storage constant_storage(struct arena *arena, Dwarf_Attribute *attribute, uint64_t size)
{
	AUTO_BUFFER struct buffer parts = { 0 };
	Dwarf_Block block;
	Dwarf_Word number;

	if (!dwarf_formudata(attribute, &number))
		return storage_value(arena, term_constant(arena, number), size);
	if (!dwarf_formblock(attribute, &block))
		add_bytes(arena, &block, size, &parts);
	return assemble(arena, &parts, size);
}
