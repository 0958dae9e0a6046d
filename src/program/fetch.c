#include "program/fetch.h"

#include <errno.h>

#include "symbols/c_type.h"

/* A term's value is left in RESULT. What must outlast a helper's call is kept in the frame. */
enum {
	RESULT = BPF_REG_0,
	OPERAND = BPF_REG_1,
	CONTEXT = BPF_REG_6,
	VALUES = BPF_REG_7,
	ERROR = BPF_REG_8,
	/* Every machine's saved registers take at least this. */
	SAVED_REGISTERS_SIZE = 168,
};

struct fetcher {
	struct code code;
	/* A uprobe's program may sleep, and so read a page that is not yet faulted in. */
	bool can_sleep;
};

static int frame_slot(int depth)
{
	return -8 * (depth + 1);
}

static uint8_t width_of(unsigned size)
{
	return size == 1 ? BPF_B : size == 2 ? BPF_H : size == 4 ? BPF_W : BPF_DW;
}

/* Reads at the address in RESULT. A helper that fails leaves zeros. */
static void emit_read(struct fetcher *fetcher, unsigned size, bool is_kernel_memory, int depth)
{
	struct code *code = &fetcher->code;

	EMIT_MOVE(code, BPF_REG_3, RESULT);
	emit_frame_address(code, BPF_REG_1, frame_slot(depth));
	EMIT_WITH(code, BPF_MOV, BPF_REG_2, (int)size);
	EMIT_CALL(code, is_kernel_memory     ? BPF_FUNC_probe_read_kernel
			: fetcher->can_sleep ? BPF_FUNC_copy_from_user
					     : BPF_FUNC_probe_read_user);
	code_emit(code, BPF_ALU64 | BPF_OR | BPF_X, ERROR, RESULT, 0, 0);
	EMIT_LOAD(code, width_of(size), RESULT, BPF_REG_10, frame_slot(depth));
}

/* A saved register needs no helper. Returns false for any other load. */
static bool emit_register(struct code *code, const struct term *load)
{
	const struct term *base = load->left;
	uint64_t offset = 0;

	if (base->kind == TERM_BINARY && base->operation == OP_ADD &&
	    base->right->kind == TERM_CONSTANT) {
		offset = base->right->value;
		base = base->left;
	}
	if (base->kind != TERM_CONTEXT || offset >= SAVED_REGISTERS_SIZE || offset % load->size)
		return false;
	EMIT_LOAD(code, width_of(load->size), RESULT, CONTEXT, (int)offset);
	return true;
}

static void emit_operation(struct code *code, enum opcode operation)
{
	static const uint8_t opcodes[] = {
		[OP_ADD] = BPF_ADD,	   [OP_SUBTRACT] = BPF_SUB,    [OP_MULTIPLY] = BPF_MUL,
		[OP_DIVIDE] = BPF_DIV,	   [OP_AND] = BPF_AND,	       [OP_OR] = BPF_OR,
		[OP_SHIFT_LEFT] = BPF_LSH, [OP_SHIFT_RIGHT] = BPF_RSH,
	};

	if (operation == OP_MIN || operation == OP_MAX) {
		code_emit(code, BPF_JMP | (operation == OP_MIN ? BPF_JLT : BPF_JGT) | BPF_X, RESULT,
			  OPERAND, 1, 0);
		EMIT_MOVE(code, RESULT, OPERAND);
		return;
	}
	if (operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT)
		EMIT_WITH(code, BPF_AND, OPERAND, 63);
	code_emit(code, BPF_ALU64 | opcodes[operation] | BPF_X, RESULT, OPERAND, 0, 0);
}

static void emit_term(struct fetcher *fetcher, const struct term *term, int depth)
{
	struct code *code = &fetcher->code;

	if (term->kind == TERM_CONSTANT) {
		emit_constant(code, RESULT, term->value);
	} else if (term->kind == TERM_CONTEXT) {
		EMIT_MOVE(code, RESULT, CONTEXT);
	} else if (term->kind == TERM_LOAD) {
		if (emit_register(code, term))
			return;
		emit_term(fetcher, term->left, depth);
		emit_read(fetcher, term->size, term->is_kernel_memory, depth);
	} else if (term->right->kind == TERM_CONSTANT) {
		emit_term(fetcher, term->left, depth);
		emit_constant(code, OPERAND, term->right->value);
		emit_operation(code, term->operation);
	} else {
		emit_term(fetcher, term->right, depth);
		EMIT_STORE(code, BPF_REG_10, frame_slot(depth), RESULT);
		emit_term(fetcher, term->left, depth + 1);
		EMIT_LOAD(code, BPF_DW, OPERAND, BPF_REG_10, frame_slot(depth));
		emit_operation(code, term->operation);
	}
}

/* Keeps the low `size` bytes. */
static void emit_extension(struct code *code, int size, bool is_signed)
{
	int spare_bits = 64 - 8 * size;

	if (!spare_bits)
		return;
	EMIT_WITH(code, BPF_LSH, RESULT, spare_bits);
	EMIT_WITH(code, is_signed ? BPF_ARSH : BPF_RSH, RESULT, spare_bits);
}

static int size_of(const struct fetch *fetch)
{
	int size = 0;

	for (uint32_t i = 0; i < fetch->count; i++)
		size += fetch->pieces[i].size;
	return size;
}

/* Gives the number that a load of all of the pieces would, were they in memory. */
static void emit_pieces(struct fetcher *fetcher, const struct fetch *fetch)
{
	struct code *code = &fetcher->code;
	int before = 0;

	for (uint32_t i = 0; i < fetch->count; i++) {
		int size = fetch->pieces[i].size;
		int below = HOST_IS_BIG_ENDIAN ? size_of(fetch) - before - size : before;

		if (i)
			EMIT_STORE(code, BPF_REG_10, frame_slot(0), RESULT);
		emit_term(fetcher, fetch->pieces[i].term, i > 0);
		emit_extension(code, size, false);
		if (below)
			EMIT_WITH(code, BPF_LSH, RESULT, 8 * below);
		if (i) {
			EMIT_LOAD(code, BPF_DW, OPERAND, BPF_REG_10, frame_slot(0));
			emit_operation(code, OP_OR);
		}
		before += size;
	}
}

static bool has_absent_part(const struct type *type)
{
	for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
		if (has_absent_part(type->fields[i].type))
			return true;
	return type->kind == TYPE_ABSENT;
}

/* A struct, an array or a string in memory is passed by its address. */
static struct error *emit_argument(struct fetcher *fetcher, const struct site *site, uint32_t index)
{
	const struct type *parameters = site->point.parameters;
	struct code *code = &fetcher->code;

	if (index >= parameters->count || has_absent_part(parameters->fields[index].type)) {
		EMIT_WITH(code, BPF_MOV, RESULT, 0);
		EMIT_WITH(code, BPF_OR, ERROR, -EFAULT);
		return NULL;
	}

	const struct field *field = &parameters->fields[index];
	const struct fetch *fetch = &site->fetches[index];

	if (size_of(fetch) > (int)sizeof(uint64_t))
		return failure("'%s' is in several registers at %s, and too large for an argument; "
			       "fetch its members instead",
			       field->name->text, site->point.name.text);
	emit_pieces(fetcher, fetch);
	if (field->type->kind == TYPE_INTEGER && field->type->is_signed)
		emit_extension(code, size_of(fetch), true);
	return NULL;
}

static struct error *emit_site(struct fetcher *fetcher, const struct site *site, uint32_t count)
{
	for (uint32_t index = 0; index < count; index++) {
		TRY(emit_argument(fetcher, site, index));
		EMIT_STORE(&fetcher->code, VALUES, 8 * (int)index, RESULT);
	}
	EMIT_MOVE(&fetcher->code, RESULT, ERROR);
	EMIT_EXIT(&fetcher->code);
	return NULL;
}

static bool are_equal(const struct code *a, const struct code *b)
{
	return a->instructions.size == b->instructions.size &&
	       !memcmp(a->instructions.bytes, b->instructions.bytes, a->instructions.size);
}

static void fetcher_deinit(struct fetcher *fetcher)
{
	code_deinit(&fetcher->code);
}

/* Each run of sites that are read alike has one block, and the cookie says which block to take. */
struct error *emit_fetcher(struct code *code, const struct site *sites, uint32_t first_index,
			   uint32_t site_count, uint32_t count)
{
	__attribute__((cleanup(code_deinit))) struct code block = { 0 };
	bool has_cookie = false;

	begin_function(code);
	EMIT_MOVE(code, CONTEXT, BPF_REG_1);
	EMIT_MOVE(code, VALUES, BPF_REG_2);
	EMIT_WITH(code, BPF_MOV, ERROR, 0);
	for (uint32_t i = 0; i < site_count; i++) {
		__attribute__((cleanup(fetcher_deinit))) struct fetcher fetcher = {
			.can_sleep = sites[i].kind >= SITE_USER
		};

		TRY(emit_site(&fetcher, &sites[i], count));
		if (i && !are_equal(&block, &fetcher.code)) {
			if (!has_cookie)
				EMIT_CALL(code, BPF_FUNC_get_attach_cookie);
			has_cookie = true;
			code_emit(code, BPF_JMP32 | BPF_JGE | BPF_K, RESULT, 0,
				  (int)code_length(&block), (int32_t)(first_index + i));
			code_append(code, &block, 0);
		}
		block.instructions.size = 0;
		code_append(&block, &fetcher.code, 0);
	}
	code_append(code, &block, 0);
	return NULL;
}
