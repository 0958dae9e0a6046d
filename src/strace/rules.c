#include "strace/rules.h"

#include "base/buffer.h"
#include "base/memory.h"

static char *keep(struct strace_rules *rules, const char *text, size_t length)
{
	return memcpy(arena_allocate(&rules->arena, length + 1), text, length);
}

static bool take(const char **at, const char *text)
{
	if (strncmp(*at, text, strlen(text)) != 0)
		return false;
	*at += strlen(text);
	return true;
}

/* Reads what follows the keys. Gives what to add to each key, and returns any mistake. */
static const char *read_action(struct strace_rules *rules, const char *at, struct strace_rule *rule,
			       const char **suffix)
{
	const char *mistake = NULL;

	*suffix = "";
	if (take(&at, " names ")) {
		*suffix = " names";
		rule->label = keep(rules, at, strlen(at));
		return NULL;
	}
	if (take(&at, " as ")) {
		rule->label = keep(rules, at, strcspn(at, " "));
		at += strlen(rule->label);
	} else {
		rule->is_hidden = take(&at, " hidden");
	}
	if (take(&at, " -> "))
		*suffix = "->";
	else if (!take(&at, " = "))
		return *at || !(rule->label || rule->is_hidden)
			       ? "expected '=', '->', 'as', 'hidden' or 'names'"
			       : NULL;
	rule->template = compile_template(&rules->arena, keep(rules, at, strlen(at)), &mistake);
	return mistake;
}

static const char *add_rule(struct strace_rules *rules, const char *line)
{
	struct strace_rule model = { 0 }, *rule;
	const char *end = line + strcspn(line, " "), *suffix;

	while (end > line && end[-1] == ',' && *end)
		end += 1 + strcspn(end + 1, " ");

	const char *mistake = read_action(rules, end, &model, &suffix);
	for (const char *at = line; at < end && !mistake; at += strspn(at, ", ")) {
		int length = (int)strcspn(at, ", ");
		AUTO_FREE char *key = format_string("%.*s%s", length, at, suffix);

		HASH_FIND_STR(rules->by_key, key, rule);
		if (rule)
			return "a key has two rules";
		model.key = keep(rules, key, strlen(key));
		rule = arena_copy(&rules->arena, &model, sizeof(model));
		HASH_ADD_KEYPTR(hh, rules->by_key, rule->key, strlen(rule->key), rule);
		at += length;
	}
	return mistake;
}

/* Joins a line and the indented ones after it, and returns what follows them. */
static const char *join_lines(const char *at, struct buffer *joined, unsigned *line_number)
{
	joined->size = 0;
	do {
		at += strspn(at, " \t");

		size_t length = strcspn(at, "\n");
		if (joined->size && joined->bytes[joined->size - 1] == '\\')
			joined->size--;
		else if (joined->size)
			buffer_append_char(joined, ' ');
		buffer_append(joined, at, length);
		at += length + (at[length] == '\n');
		++*line_number;
	} while (*at == '\t');
	buffer_append_char(joined, '\0');
	return at;
}

struct error *strace_rules_init(struct strace_rules *rules, const struct description_file *files)
{
	AUTO_BUFFER struct buffer line = { 0 };

	*rules = (struct strace_rules){ 0 };
	for (const struct description_file *file = files; file->name; file++) {
		unsigned number = 1;

		for (const char *at = file->text; *at;) {
			unsigned first_number = number;

			at = join_lines(at, &line, &number);

			const char *mistake = *line.bytes && *line.bytes != '#'
						      ? add_rule(rules, line.bytes)
						      : NULL;
			if (mistake)
				return failure("%s:%u: %s", file->name, first_number, mistake);
		}
	}
	return NULL;
}

void strace_rules_deinit(struct strace_rules *rules)
{
	HASH_CLEAR(hh, rules->by_key);
	arena_deinit(&rules->arena);
}

void cache_rule(const struct strace_rules *rules, const char *first, const char *separator,
		const char *second, struct cached_rule *cached)
{
	AUTO_FREE char *key = format_string("%s%s%s", first, separator, second);
	const struct strace_rule *rule;

	HASH_FIND_STR(rules->by_key, key, rule);
	*cached = (struct cached_rule){ first, second, rule };
}
