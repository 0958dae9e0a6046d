/* Judges an event by the values that it decodes to. */
#include <fnmatch.h>

#include "base/memory.h"
#include "decode/decode.h"
#include "filter/condition.h"

struct matcher {
	struct value_sink sink;
	const struct condition *condition;
	/* Bit N stands for comparison N: its field has been met, and it holds. */
	uint64_t met, held;
	/* The names that lead to the value at hand. Elements of arrays have none. */
	const struct name *path[DEEPEST_NESTING + 1];
	unsigned depth;
};

static const struct constant *constant_called(const struct constant_set *set, const char *text,
					      size_t length)
{
	for (uint32_t i = 0; set && i < set->count; i++) {
		const struct constant *constant = &set->constants[i];

		if ((constant->name.length == length &&
		     !memcmp(constant->name.text, text, length)) ||
		    (constant->short_name.length == length &&
		     !memcmp(constant->short_name.text, text, length)))
			return constant;
	}
	return NULL;
}

bool comparison_number(const struct comparison *comparison, const struct type *integer,
		       uint64_t *number)
{
	const char *word = comparison->text.text;

	*number = comparison->is_number ? comparison->number : 0;
	if (comparison->is_number) {
		/* As in C, -1 is an unsigned type's highest value. */
		if (*word == '-' && !integer->is_signed && integer->size &&
		    integer->size < sizeof(*number))
			*number &= (1ULL << 8 * integer->size) - 1;
		return true;
	}
	while (comparison->relation != MATCHES_GLOB) {
		size_t length = strcspn(word, "|");
		const struct constant *constant = constant_called(integer->constants, word, length);

		if (!constant)
			break;
		*number |= constant->value;
		if (!word[length])
			return true;
		word += length + 1;
	}
	return false;
}

bool relation_holds(enum relation relation, int order)
{
	switch (relation) {
	case IS_EQUAL:
		return !order;
	case IS_AT_MOST:
		return order <= 0;
	case IS_AT_LEAST:
		return order >= 0;
	case IS_LESS:
		return order < 0;
	case IS_GREATER:
		return order > 0;
	default:
		return order;
	}
}

static bool holds_for_number(const struct comparison *comparison, const struct type *type,
			     uint64_t value)
{
	uint64_t wanted, sign = (uint64_t)type->is_signed << 63;

	if (!comparison_number(comparison, type, &wanted))
		return false;
	if (comparison->relation == SHARES_BITS)
		return value & wanted;
	return relation_holds(comparison->relation, ((value ^ sign) > (wanted ^ sign)) -
							    ((value ^ sign) < (wanted ^ sign)));
}

static bool holds_for_text(const struct comparison *comparison, const char *bytes, size_t size,
			   bool is_cut)
{
	if (comparison->relation == MATCHES_GLOB) {
		AUTO_FREE char *text = memcpy(allocate(size + 1), bytes, size);

		/* A glob's `*` should pass over NULs too. */
		for (char *nul = text; (nul = memchr(nul, '\0', size - (size_t)(nul - text)));)
			*nul = GLOB_NUL;
		return !fnmatch(comparison->text.text, text, 0);
	}
	return comparison->relation <= IS_UNEQUAL &&
	       relation_holds(comparison->relation,
			      is_cut || size != comparison->text.length ||
				      memcmp(bytes, comparison->text.text, size) != 0);
}

static const struct type plain_unsigned = { TYPE_INTEGER, sizeof(uint64_t) };
static const struct type plain_signed = { TYPE_INTEGER, sizeof(int64_t), .is_signed = true };

static bool holds_for_value(const struct comparison *comparison, const struct value *value)
{
	uint64_t unused;

	switch (value->kind) {
	case VALUE_INTEGER:
		if (comparison_number(comparison, value->type, &unused))
			return value->type->meaning != MEANING_FLOAT &&
			       holds_for_number(comparison, value->type, value->number);
		return value->bytes && holds_for_text(comparison, value->bytes, value->size, false);
	case VALUE_ADDRESS:
		return holds_for_number(comparison, &plain_unsigned, value->number);
	case VALUE_WORD:
		return comparison->is_number && value->type->kind == TYPE_INTEGER
			       ? holds_for_number(comparison, value->type, value->number)
			       : holds_for_text(comparison, value->bytes, value->size, false);
	case VALUE_STRING:
		if (!comparison->is_number || !value->is_target)
			return holds_for_text(comparison, value->bytes, value->size, value->is_cut);
		return holds_for_number(comparison, &plain_unsigned, value->address);
	case VALUE_STRUCT:
		return value->is_target &&
		       holds_for_number(comparison, &plain_unsigned, value->address);
	default:
		return false;
	}
}

static bool is_at_field(const struct matcher *matcher, const struct comparison *comparison)
{
	unsigned matched = 0;

	for (unsigned depth = 0; depth <= matcher->depth; depth++) {
		const struct name *name = matcher->path[depth];

		if (!name)
			continue;
		if (matched == comparison->depth ||
		    name->length != comparison->path[matched].length ||
		    memcmp(name->text, comparison->path[matched].text, name->length) != 0)
			return false;
		matched++;
	}
	return matched == comparison->depth;
}

static void put(struct value_sink *sink, const struct value *value)
{
	struct matcher *matcher = container_of(sink, struct matcher, sink);

	matcher->path[matcher->depth] = value->name;
	for (unsigned i = 0; i < matcher->condition->count; i++) {
		const struct comparison *comparison = &matcher->condition->comparisons[i];

		if (!is_at_field(matcher, comparison))
			continue;
		matcher->met |= 1ULL << i;
		matcher->held |= (uint64_t)holds_for_value(comparison, value) << i;
	}
	matcher->depth += value->kind >= VALUE_STRUCT;
}

static void close_container(struct value_sink *sink, const struct value *value UNUSED)
{
	container_of(sink, struct matcher, sink)->depth--;
}

enum truth {
	UNTRUE,
	UNDECIDED,
	TRUE_ANYWAY
};

static enum truth truth_of(bool holds)
{
	return holds ? TRUE_ANYWAY : UNTRUE;
}

static enum truth judge_outcome(const struct comparison *comparison, const struct event *event)
{
	const struct call_record *call = call_of(event->record);
	bool is_begun = event->view == VIEW_BEGUN, has_failed = is_error(call->result);
	uint64_t value = (uint64_t)call->result;

	if (comparison->property == PROPERTY_DURATION) {
		bool holds = holds_for_number(comparison, &plain_unsigned,
					      call->end_time - call->head.time);

		if (!is_begun)
			return truth_of(event->syscall && holds);
		return holds && (comparison->relation == IS_AT_LEAST ||
				 comparison->relation == IS_GREATER)
			       ? TRUE_ANYWAY
			       : UNDECIDED;
	}
	if (!event->syscall || !has_result(event))
		return is_begun ? UNDECIDED : UNTRUE;
	if (comparison->property == PROPERTY_ERROR)
		value = has_failed ? -value : 0;
	else if (has_failed && comparison->number == UINT64_MAX)
		value = UINT64_MAX;
	return truth_of(holds_for_number(comparison, &plain_signed, value));
}

static enum truth judge_property(const struct comparison *comparison, const struct event *event)
{
	const struct record *record = event->record;

	switch (comparison->property) {
	case PROPERTY_PID:
		return truth_of(holds_for_number(comparison, &plain_signed, record->pid));
	case PROPERTY_TID:
		return truth_of(holds_for_number(comparison, &plain_signed, record->tid));
	case PROPERTY_CPU:
		return truth_of(holds_for_number(comparison, &plain_signed, record->cpu));
	case PROPERTY_COMM:
		return truth_of(holds_for_text(comparison, record->comm,
					       strnlen(record->comm, COMM_SIZE), false));
	default:
		return judge_outcome(comparison, event);
	}
}

static enum truth judge(const struct matcher *matcher, const struct clause *clause,
			const struct event *event)
{
	if (clause->kind == CLAUSE_NOT)
		return TRUE_ANYWAY - judge(matcher, clause->left, event);
	if (clause->kind != CLAUSE_COMPARISON) {
		enum truth left = judge(matcher, clause->left, event);
		enum truth right = judge(matcher, clause->right, event);

		return (left < right) == (clause->kind == CLAUSE_AND) ? left : right;
	}

	const struct comparison *comparison = &matcher->condition->comparisons[clause->comparison];
	bool is_met = matcher->met >> clause->comparison & 1;

	/* As in the kernel, a tracepoint's own `pid` or `comm` comes first. */
	if (comparison->property && !(event->point && is_met))
		return judge_property(comparison, event);
	if (matcher->held >> clause->comparison & 1)
		return TRUE_ANYWAY;
	return event->view == VIEW_BEGUN && (!is_met || comparison->depth > 1) ? UNDECIDED : UNTRUE;
}

bool condition_matches(const struct condition *condition, const struct event *event,
		       const struct limits *limits)
{
	struct matcher matcher = { { put, close_container }, condition };

	decode_arguments(event, limits, &matcher.sink);
	return judge(&matcher, condition->root, event) == TRUE_ANYWAY;
}
