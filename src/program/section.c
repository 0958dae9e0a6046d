#include "program/section.h"

#include <sys/param.h>

#include "base/memory.h"
#include "probe/spec.h"
#include "program/fetch.h"
#include "program/standard.h"
#include "tracepoint/tracepoints.h"
#include "wire/program.h"

static const char enter_prefix[] = "syscalls:sys_enter_", exit_prefix[] = "syscalls:sys_exit_";

/* What follows the prefix, or NULL. */
static const char *after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

struct error *blame_hook(const struct program *program, const struct program_hook *hook,
			 struct error *error)
{
	if (!error)
		return NULL;

	struct error *blamed =
		failure("%s: SEC(\"%s\"): %s", program->path, hook->section, error->message);

	error_destroy(error);
	return blamed;
}

struct error *section_classify(const struct program *program, struct program_hook *hook,
			       struct buffer *sites)
{
	const char *section = hook->section;

	hook->standard = standard_section_for(section);
	if (hook->standard) {
		hook->kind = HOOK_STANDARD;
	} else if (after(section, enter_prefix)) {
		hook->kind = HOOK_ENTER;
	} else if (after(section, exit_prefix)) {
		hook->kind = HOOK_EXIT;
	} else if (strchr(section, '=')) {
		hook->kind = HOOK_PROBE;
	} else if (strchr(section, ':') && !strchr(section, '/')) {
		hook->kind = HOOK_TRACEPOINT;
		tracepoints_remove(section, sites);
	} else {
		return blame_hook(
			program, hook,
			failure("that is no place where a traced task runs; write "
				"NAME=FUNCTION for a probe, GROUP:NAME for a tracepoint, or "
				"a section of libbpf's such as kprobe/FUNCTION"));
	}
	return NULL;
}

static struct error *resolve_calls(struct programs *programs, const struct program *program,
				   struct program_hook *hook, struct abi_set *abis)
{
	bool is_exit = hook->kind == HOOK_EXIT;
	const char *list = after(hook->section, is_exit ? exit_prefix : enter_prefix);

	if (programs->syscall_hook_count == MOST_SYSCALL_HOOKS)
		return failure("there can be %d syscall hooks at most; let one take many calls, as "
			       "syscall_enter(all) does",
			       MOST_SYSCALL_HOOKS);
	hook->bit = programs->syscall_hook_count++;
	hook->calls = arena_allocate(&programs->arena, sizeof(*hook->calls));
	programs->has_exit_hooks |= is_exit;
	TRY(selection_add(hook->calls, abis, list));
	return is_exit && program->hides ? selection_add(&programs->undecided, abis, list) : NULL;
}

static struct error *count_fetched(struct program_hook *hook, const struct site *sites,
				   size_t named_count)
{
	uint32_t most_given = 0;

	if (named_count > MOST_FETCHED)
		return failure(
			"too many arguments: it names %zu, and a BPF function has room for %d "
			"after ctx and err; pass a pointer, and read through it",
			named_count, MOST_FETCHED);
	for (uint32_t i = 0; i < hook->site_count; i++)
		most_given = MAX(most_given, sites[i].point.parameters->count);
	if (most_given && hook->second_parameter && sites->point.parameters->count &&
	    sites->point.parameters->fields->name && strcmp(hook->second_parameter, "err") != 0 &&
	    !strcmp(hook->second_parameter, sites->point.parameters->fields->name->text))
		return failure("%s() would get err as its '%s'; put `int err` after ctx",
			       hook->function, hook->second_parameter);
	if (hook->parameter_count < 0)
		hook->fetched_count = MIN(most_given, MOST_FETCHED);
	else
		hook->fetched_count = (uint32_t)MAX(hook->parameter_count - 2, 0);
	if (hook->fetched_count > MIN(most_given, MOST_FETCHED))
		return failure(
			"%s() has too many arguments: it takes %u after ctx and err, and the "
			"section names %u",
			hook->function, hook->fetched_count, most_given);
	return NULL;
}

/* If the section goes on with "KEY=VALUE;", steps over that and gives the value. */
static const char *take_setting(struct arena *arena, const char **section, const char *key)
{
	const char *value = after(*section, key), *end = value ? strchr(value, ';') : NULL;

	if (!end)
		return NULL;
	*section = end + 1 + strspn(end + 1, " \t\n");
	return arena_format(arena, "%.*s", (int)(end - value), value);
}

static struct error *resolve_probe(struct arena *arena, const char *section, struct prober *prober,
				   struct buffer *found, size_t *named_count)
{
	struct probe_target target = { take_setting(arena, &section, "exec=") };
	struct probe_spec spec;

	target.module = take_setting(arena, &section, "module=");
	TRY(spec_parse(arena, section, false, &spec));
	*named_count = spec.argument_count;
	return probe_resolve(prober, &target, section, found);
}

static struct error *resolve_sites(struct programs *programs, struct program_hook *hook,
				   struct prober *prober, struct buffer *sites)
{
	AUTO_BUFFER struct buffer found = { 0 };
	size_t named_count = 0;

	if (hook->is_void)
		return failure("%s() is a filter, so it must return an int: 0 drops the event",
			       hook->function);
	if (hook->kind == HOOK_TRACEPOINT)
		TRY(tracepoints_add(hook->section, &programs->arena, &found));
	else
		TRY(resolve_probe(&programs->arena, hook->section, prober, &found, &named_count));
	hook->first_site = (uint32_t)BUFFER_COUNT(sites, struct site);
	hook->site_count = (uint32_t)BUFFER_COUNT(&found, struct site);
	BUFFER_FOR_EACH (struct site, site, &found)
		site->has_filter = true;
	buffer_append(sites, found.bytes, found.size);
	return hook->kind == HOOK_PROBE
		       ? count_fetched(hook, BUFFER_ELEMENTS(&found, struct site), named_count)
		       : NULL;
}

struct error *section_resolve(struct programs *programs, const struct program *program,
			      struct program_hook *hook, struct prober *prober,
			      struct buffer *sites)
{
	if (hook->kind == HOOK_STANDARD)
		return NULL;
	return blame_hook(program, hook,
			  hook->kind <= HOOK_EXIT
				  ? resolve_calls(programs, program, hook, prober->abis)
				  : resolve_sites(programs, hook, prober, sites));
}
