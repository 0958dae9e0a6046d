#include "abi/selection.h"

#include <fnmatch.h>
#include <string.h>

#include "base/memory.h"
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

static bool matches(const struct syscall *syscall, const char *item, uint32_t class)
{
	if (!strcmp(item, "all") || !strcmp(item, "*"))
		return true;
	return syscall && (syscall->classes & class || !fnmatch(item, syscall->name.text, 0));
}

/* Returns whether the item names any call. */
static bool apply(struct selection *selection, const struct abi_set *set, const char *item,
		  bool is_selected)
{
	uint32_t class = class_called(item);
	bool has_matched = false;

	for (size_t i = 0; i < set->count; i++) {
		enum abi_id id = set->builders[i].id;

		for (int slot = 0; slot < SYSCALL_SLOTS; slot++) {
			if (matches(set->abis[id]->syscalls[slot], item, class)) {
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

	if (strpbrk(item, "*?["))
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

struct error *selection_add(struct selection *selection, struct abi_set *set, const char *list)
{
	static const char habit[] = "trace=", separators[] = ", \t\r\n";
	AUTO_FREE char *copy = format_string("%s", list);
	char *rest = copy + (strncmp(copy, habit, strlen(habit)) ? 0 : strlen(habit)), *item;
	bool is_negated = false, has_item = false;

	TRY(abi_set_wait(set));
	while ((item = strtok_r(rest, separators, &rest))) {
		/* In double quotes, a shell keeps the backslash that protects `!`. */
		size_t marks = strspn(item, "\\!");

		is_negated |= memchr(item, '!', marks) != NULL;
		item += marks;
		if (!*item)
			continue;
		if (is_negated && !selection->has_list)
			apply(selection, set, "all", true);
		selection->has_list = has_item = true;
		if (!apply(selection, set, item, !is_negated))
			return explain_no_match(set, item);
	}
	return has_item ? NULL
			: usage_error(
				  "-e needs a list such as 'openat,%%network' (see: calltap list)");
}
