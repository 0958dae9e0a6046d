#include "abi/selection.h"

#include <fnmatch.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "abi/event_list.h"
#include "base/suggest.h"

static uint32_t class_called(const char *name)
{
	if (!strcmp(name, "%net"))
		name = "%network";
	for (size_t i = 0; i < syscall_class_count; i++)
		if (!strcmp(syscall_classes[i].name, name))
			return 1U << i;
	return 0;
}

struct pattern {
	const char *item;
	uint32_t class;
	/* For "/regex". */
	const regex_t *expression;
};

static bool matches(const struct pattern *pattern, const struct syscall *syscall, int slot)
{
	const char *item = pattern->item;

	if (!strcmp(item, "all") || !strcmp(item, "*"))
		return true;
	if (!syscall)
		return false;
	if (pattern->expression)
		return !regexec(pattern->expression, syscall->name.text, 0, NULL, 0);
	if (!item[strspn(item, "0123456789")])
		return *item && slot < SYSCALL_NUMBERS && strtol(item, NULL, 10) == slot;
	return syscall->classes & pattern->class || !fnmatch(item, syscall->name.text, 0);
}

/* Returns whether the item names any call. */
static bool apply(struct selection *selection, const struct abi_set *set,
		  const struct pattern *pattern, bool is_selected)
{
	bool has_matched = false;

	for (size_t i = 0; i < set->count; i++) {
		enum abi_id id = set->builders[i].id;

		for (int slot = 0; slot < SYSCALL_SLOTS; slot++) {
			if (matches(pattern, set->abis[id]->syscalls[slot], slot)) {
				selection->is_selected[id][slot] = is_selected;
				has_matched = true;
			}
		}
	}
	return has_matched;
}

static struct error *explain_no_match(const struct abi_set *set, const char *item)
{
	const struct abi *native = set->abis[set->builders[0].id];
	struct suggestion suggestion = { .typed = item };

	if (strpbrk(item, "*?[/"))
		return usage_error("no syscall matches '%s' (list them: calltap list)", item);
	for (int slot = 0; slot < SYSCALL_SLOTS; slot++)
		if (native->syscalls[slot])
			suggestion_consider(&suggestion, native->syscalls[slot]->name.text);
	for (size_t i = 0; i < syscall_class_count; i++)
		suggestion_consider(&suggestion, syscall_classes[i].name);

	const char *noun = item[0] == '%' ? "class" : "syscall";
	if (suggestion.best)
		return usage_error("unknown %s '%s'; did you mean '%s'? (list them: calltap list)",
				   noun, item, suggestion.best);
	return usage_error("unknown %s '%s' (list them: calltap list)", noun, item);
}

struct error *selection_add_item(struct selection *selection, struct abi_set *set, const char *item,
				 bool is_selected)
{
	regex_t expression;
	struct pattern pattern = { item, class_called(item), *item == '/' ? &expression : NULL };

	TRY(abi_set_wait(set));
	if (pattern.expression && regcomp(&expression, item + 1, REG_EXTENDED | REG_NOSUB))
		return usage_error("'%s' is no regular expression (see: man 7 regex)", item + 1);

	bool has_matched = apply(selection, set, &pattern, is_selected);
	if (pattern.expression)
		regfree(&expression);
	return has_matched ? NULL : explain_no_match(set, item);
}

struct error *selection_add_word(struct selection *selection, struct abi_set *set, const char *word,
				 bool is_negated)
{
	if (is_negated && !selection->has_list)
		TRY(selection_add_item(selection, set, "all", true));
	selection->has_list = true;
	return selection_add_item(selection, set, word, !is_negated);
}

struct selector {
	struct selection *selection;
	struct abi_set *set;
};

static struct error *select_word(void *context, const char *word, bool is_negated)
{
	const struct selector *selector = context;

	return selection_add_word(selector->selection, selector->set, word, is_negated);
}

struct error *selection_add(struct selection *selection, struct abi_set *set, const char *list)
{
	struct selector selector = { selection, set };

	return read_event_list(list, &(struct event_list_reader){ select_word, NULL, &selector });
}
