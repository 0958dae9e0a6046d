/*
 * Compiles a filter into tests for the kernel. They are built from the end: each function takes
 * where to go on to, and returns where to start.
 */
#include "filter/condition.h"

struct prefilter_compiler {
	struct prefilter *prefilter;
	uint16_t *used;
	const struct condition *condition;
	const struct abi *abi;
	const struct syscall *syscall;
	bool is_at_exit;
};

struct exits {
	uint16_t if_true, if_false;
	/* One of those two: that which leads to the call being kept, if either does. */
	uint16_t if_unknown;
};

static uint16_t emit_test(const struct prefilter_compiler *compiler, struct test test)
{
	struct test *tests = compiler->prefilter->tests;

	if (test.less == test.equal && test.equal == test.greater)
		return test.equal;
	for (int index = FIRST_TEST; index < FIRST_TEST + *compiler->used; index++)
		if (!memcmp(&tests[index], &test, sizeof(test)))
			return index;
	if (FIRST_TEST + *compiler->used == MOST_TESTS)
		return VERDICT_KEEP;
	tests[FIRST_TEST + *compiler->used] = test;
	return FIRST_TEST + (*compiler->used)++;
}

static uint16_t compile_number(const struct prefilter_compiler *compiler,
			       const struct comparison *comparison, uint16_t subject,
			       const struct type *type, struct exits exits)
{
	uint64_t mask = UINT64_MAX >> (64 - 8 * type->size), wanted;
	uint64_t sign = type->is_signed ? mask ^ mask >> 1 : 0;
	enum relation relation = comparison->relation;

	/* Adding the sign bit turns the order of signed numbers into that of unsigned ones. */
	if (!comparison_number(comparison, type, &wanted) || wanted + sign > mask)
		return exits.if_unknown;

	struct test test = { mask, sign, wanted + sign, subject };
	if (relation == SHARES_BITS)
		test = (struct test){ mask & wanted, .subject = subject };
	test.less = relation_holds(relation, -1) ? exits.if_true : exits.if_false;
	test.equal = relation_holds(relation, 0) ? exits.if_true : exits.if_false;
	test.greater = relation_holds(relation, 1) ? exits.if_true : exits.if_false;
	return emit_test(compiler, test);
}

static uint16_t compile_argument(const struct prefilter_compiler *compiler,
				 const struct comparison *comparison, struct exits exits)
{
	const struct type *parameters = compiler->syscall->parameters;
	uint16_t first = exits.if_false;

	for (uint32_t i = 0; i < parameters->count; i++) {
		const struct field *field = &parameters->fields[i];

		if (field->name ? strcmp(field->name->text, comparison->path[0].text) != 0
				: field->type->kind != TYPE_POINTER)
			continue;
		if (field->type->kind != TYPE_INTEGER || comparison->depth > 1 ||
		    field->is_result || field->type->size > compiler->abi->layout->word_size)
			return exits.if_unknown;
		first = compile_number(compiler, comparison, SUBJECT_ARGUMENT + field->offset,
				       field->type, exits);
	}
	return first;
}

/* Only its bytes up to the NUL count: older kernels leave those of an earlier name after it. */
static uint16_t compile_comm(const struct prefilter_compiler *compiler,
			     const struct comparison *comparison, struct exits exits)
{
	uint64_t values[2] = { 0 }, masks[2] = { 0 };
	bool is_equal = comparison->relation == IS_EQUAL;
	uint16_t first = is_equal ? exits.if_true : exits.if_false;
	uint16_t other = is_equal ? exits.if_false : exits.if_true;

	if (comparison->relation > IS_UNEQUAL || comparison->text.length >= COMM_SIZE ||
	    strlen(comparison->text.text) != comparison->text.length)
		return exits.if_unknown;
	memcpy(values, comparison->text.text, comparison->text.length);
	memset(masks, 0xff, comparison->text.length + 1);
	for (uint16_t word = masks[1] ? 2 : 1; word-- > 0;)
		first = emit_test(compiler,
				  (struct test){ masks[word], 0, values[word], SUBJECT_COMM + word,
						 other, first, other });
	return first;
}

/* A failure's `ret` is also -1, and a success's `errno` is 0. */
static uint16_t compile_outcome(const struct prefilter_compiler *compiler,
				const struct comparison *comparison, struct exits exits)
{
	static const struct type wide = { TYPE_INTEGER, sizeof(int64_t), .is_signed = true };
	struct comparison result = *comparison;

	if (comparison->property == PROPERTY_DURATION)
		return compile_number(compiler, comparison, SUBJECT_DURATION, &wide, exits);
	if (comparison->property == PROPERTY_ERROR) {
		result.number = -comparison->number;
		if (comparison->relation > IS_UNEQUAL || !is_error((int64_t)result.number))
			return exits.if_unknown;
	} else if (comparison->number == UINT64_MAX) {
		return exits.if_unknown;
	}
	return compile_number(compiler, &result, SUBJECT_RESULT, &wide, exits);
}

static uint16_t compile_comparison(const struct prefilter_compiler *compiler,
				   const struct comparison *comparison, struct exits exits)
{
	static const struct type id = { TYPE_INTEGER, sizeof(int32_t), .is_signed = true };

	switch (comparison->property) {
	case PROPERTY_NONE:
		return compile_argument(compiler, comparison, exits);
	case PROPERTY_PID:
		return compile_number(compiler, comparison, SUBJECT_PID, &id, exits);
	case PROPERTY_TID:
		return compile_number(compiler, comparison, SUBJECT_TID, &id, exits);
	case PROPERTY_COMM:
		return compile_comm(compiler, comparison, exits);
	case PROPERTY_CPU:
		return exits.if_unknown;
	default:
		return compiler->is_at_exit ? compile_outcome(compiler, comparison, exits)
					    : exits.if_unknown;
	}
}

/* What is unknown counts as true under an even number of negations, and otherwise as false. */
static uint16_t compile_clause(const struct prefilter_compiler *compiler,
			       const struct clause *clause, uint16_t if_true, uint16_t if_false,
			       bool is_negated)
{
	if (clause->kind == CLAUSE_COMPARISON)
		return compile_comparison(
			compiler, &compiler->condition->comparisons[clause->comparison],
			(struct exits){ if_true, if_false, is_negated ? if_false : if_true });
	if (clause->kind == CLAUSE_NOT)
		/* NOLINTNEXTLINE(readability-suspicious-call-argument) */
		return compile_clause(compiler, clause->left, if_false, if_true, !is_negated);

	uint16_t right = compile_clause(compiler, clause->right, if_true, if_false, is_negated);
	return compile_clause(compiler, clause->left, clause->kind == CLAUSE_AND ? right : if_true,
			      clause->kind == CLAUSE_AND ? if_false : right, is_negated);
}

void prefilter_add(struct prefilter *prefilter, uint16_t *used, const struct condition *condition,
		   const struct abi *abi, const struct syscall *syscall, uint16_t first_tests[2])
{
	for (int is_at_exit = 0; is_at_exit < 2; is_at_exit++) {
		struct prefilter_compiler compiler = { prefilter, used,	   condition,
						       abi,	  syscall, is_at_exit };

		first_tests[is_at_exit] = compile_clause(&compiler, condition->root, VERDICT_KEEP,
							 VERDICT_DROP, false);
	}
	if (first_tests[1] == first_tests[0])
		first_tests[1] = VERDICT_KEEP;
}
