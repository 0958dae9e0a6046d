/* Finds the comparisons that no event could satisfy, which are mistakes. */
#include <sys/param.h>

#include "base/memory.h"
#include "base/suggest.h"
#include "filter/condition.h"

enum {
	MOST_LISTED = 60
};

struct search {
	const struct comparison *comparison;
	bool is_found, is_comparable, is_zero, is_float;
	/* The fields that exist where the path ends or goes wrong: an array of char *. */
	unsigned reached;
	struct buffer fields;
	struct suggestion nearest_constant;
};

static void note_field(struct search *search, unsigned depth, const char *name)
{
	if (depth > search->reached) {
		search->reached = depth;
		search->fields.size = 0;
	}
	if (depth == search->reached)
		BUFFER_PUSH(&search->fields, name);
}

static bool compares_text(const struct comparison *comparison)
{
	return comparison->relation <= IS_UNEQUAL || comparison->relation == MATCHES_GLOB;
}

static void try_value(struct search *search, const struct type *type)
{
	const struct comparison *comparison = search->comparison;
	bool has_text = type->meaning == MEANING_FD || type->meaning == MEANING_PID;
	uint64_t number;

	if (type->kind == TYPE_POINTER) {
		search->is_comparable |= comparison->is_number;
	} else if (type->kind >= TYPE_STRING && type->kind <= TYPE_CHARS) {
		search->is_comparable |= compares_text(comparison);
	} else if (type->kind == TYPE_INTEGER && type->meaning == MEANING_FLOAT) {
		search->is_float = true;
	} else if (type->kind == TYPE_INTEGER && comparison_number(comparison, type, &number)) {
		search->is_zero = comparison->relation == SHARES_BITS && !number;
		search->is_comparable |= !search->is_zero;
	} else if (type->kind == TYPE_INTEGER) {
		search->is_comparable |= has_text && compares_text(comparison);
		for (uint32_t i = 0; type->constants && i < type->constants->count; i++)
			suggestion_consider(&search->nearest_constant,
					    type->constants->constants[i].name.text);
	}
}

/* `depth` names of the path have led to `type`. */
static void search_type(struct search *search, const struct type *type, unsigned depth)
{
	const struct comparison *comparison = search->comparison;

	/* There is no telling what a hook makes of its object. */
	if (type->kind == TYPE_HOOK && depth)
		search->is_found = search->is_comparable = true;
	if (search->is_comparable)
		return;
	if (depth == comparison->depth) {
		search->is_found = true;
		try_value(search, type);
	}
	for (uint32_t i = 0;
	     type->kind == TYPE_STRUCT && depth < comparison->depth && i < type->count; i++) {
		const struct name *name = type->fields[i].name;

		if (name)
			note_field(search, depth, name->text);
		if (!name || !strcmp(name->text, comparison->path[depth].text))
			search_type(search, type->fields[i].type, depth + (name != NULL));
	}
	for (uint32_t i = 0; type->kind == TYPE_SWITCH && i < type->count; i++)
		search_type(search, type->cases[i].type, depth);
	if (type->inner)
		search_type(search, type->inner, depth);
}

static int compare_names(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static struct error *explain_unknown_field(const struct condition *condition, struct search *search,
					   bool has_calls)
{
	enum {
		OF_CALLS = 3
	};
	static const char *const properties[] = {
		"ret", "errno", "duration", "comm", "pid", "tid"
	};
	struct suggestion suggestion = { .typed = search->comparison->path[search->reached].text };
	AUTO_BUFFER struct buffer list = { 0 };
	size_t listed = 0;

	for (size_t i = has_calls ? 0 : OF_CALLS; i < COUNT_OF(properties); i++)
		note_field(search, 0, properties[i]);

	const char **names = BUFFER_ELEMENTS(&search->fields, const char *);
	size_t count = BUFFER_COUNT(&search->fields, char *);

	qsort(names, count, sizeof(*names), compare_names);
	for (size_t i = 0; i < count; i++) {
		if (i && !strcmp(names[i], names[i - 1]))
			continue;
		suggestion_consider(&suggestion, names[i]);
		buffer_append_string(&list, listed++ ? ", " : "");
		buffer_append_string(&list, names[i]);
	}
	buffer_append_char(&list, '\0');

	AUTO_FREE char *hint =
		suggestion.best ? format_string(" did you mean '%s'?", suggestion.best) : NULL;
	return condition_error(condition, search->comparison->field_place,
			       "there is no field '%s';%s the fields are %s", suggestion.typed,
			       hint ?: "",
			       listed <= MOST_LISTED || search->reached
				       ? list.bytes
				       : "ret, errno, duration, comm, pid, tid, and arguments such "
					 "as fd, filename and count (list them: calltap list)");
}

static struct error *explain_mismatch(const struct condition *condition,
				      const struct search *search)
{
	const struct comparison *comparison = search->comparison;
	const char *field = comparison->path[comparison->depth - 1].text,
		   *value = comparison->text.text;

	if (search->is_zero)
		return condition_error(condition, comparison->value_place,
				       "%s has no bits to share; rule out the others, as in: "
				       "!(flags & O_WRONLY|O_RDWR)",
				       value);
	if (search->is_float)
		return condition_error(condition, comparison->field_place,
				       "%s is a floating-point number, which a filter cannot "
				       "compare; query --format json instead",
				       field);
	if (comparison->property == PROPERTY_ERROR && comparison->relation != MATCHES_GLOB)
		return condition_error(
			condition, comparison->value_place,
			"no error is called '%s'; give a name such as ENOENT, or a number", value);
	if (search->nearest_constant.best)
		return condition_error(condition, comparison->value_place,
				       "'%s' is no value of %s; did you mean %s?", value, field,
				       search->nearest_constant.best);
	return condition_error(condition, comparison->value_place,
			       "%s cannot be compared with '%s' that way; numbers take == != < <= "
			       "> >= &, and text takes == != ~",
			       field, value);
}

static struct error *check_comparison(const struct condition *condition,
				      const struct comparison *comparison,
				      const struct buffer *parameters, bool has_calls)
{
	/* Only a call has a result, an error and a duration, but a field may have such a name. */
	bool is_property = comparison->property >= (has_calls ? PROPERTY_RESULT : PROPERTY_PID);
	struct search search = { comparison, .is_found = is_property,
				 .nearest_constant.typed = comparison->text.text };

	if (is_property)
		search.is_comparable = comparison->property == PROPERTY_COMM
					       ? compares_text(comparison)
					       : comparison->is_number;
	for (size_t i = 0; !is_property && i < BUFFER_COUNT(parameters, struct type *); i++)
		search_type(&search, BUFFER_ELEMENTS(parameters, const struct type *)[i], 0);

	struct error *error = search.is_comparable ? NULL
			      : search.is_found
				      ? explain_mismatch(condition, &search)
				      : explain_unknown_field(condition, &search, has_calls);
	buffer_deinit(&search.fields);
	return error;
}

struct error *condition_check(const struct condition *condition, const struct buffer *parameters,
			      bool has_calls)
{
	for (unsigned i = 0; i < condition->count; i++)
		TRY(check_comparison(condition, &condition->comparisons[i], parameters, has_calls));
	return NULL;
}
