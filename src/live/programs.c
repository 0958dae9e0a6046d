#include "live/programs.h"

#include <unistd.h>

#include "live/skeleton.h"
#include "program/load.h"
#include "program/object.h"
#include "program/section.h"
#include "program/standard.h"
#include "program/variables.h"

static void watch_calls(struct tables *tables, const struct program_hook *hook)
{
	/* A return from a signal handler has forgotten its number. */
	tables->is_watched[UNKNOWN_SLOT] = true;
	for (size_t index = 0; index < host_abi_count; index++) {
		for (int slot = 0; slot < SYSCALL_SLOTS; slot++) {
			bool is_hooked = selection_has(hook->calls, host_abis[index], slot);

			tables->syscall_hooks[index][slot] |= (uint64_t)is_hooked << hook->bit;
			/* These two may turn out to be one that is hooked. */
			tables->is_watched[slot] |=
				is_hooked ||
				tables->rules[index][slot].flags & (RULE_SOCKETCALL | RULE_IPC);
		}
	}
}

static struct error *attach_syscall_hook(struct hooks *hooks, struct program_hook *hook)
{
	bool is_exit = hook->kind == HOOK_EXIT;

	watch_calls(&hooks->object->bss->tables, hook);
	if (hooks->support.skips_raw_hooks)
		return hooks_attach_classic(
			hooks, is_exit ? "raw_syscalls:sys_exit" : "raw_syscalls:sys_enter",
			bpf_program__fd(hook->loaded));
	hook->link = bpf_program__attach_raw_tracepoint(hook->loaded,
							is_exit ? "sys_exit" : "sys_enter");
	return hook->link ? NULL : failure("cannot attach it: %m (see: calltap doctor)");
}

static struct error *attach(struct hooks *hooks, struct program_hook *hook)
{
	struct point_hook *points = BUFFER_ELEMENTS(&hooks->point_hooks, struct point_hook);

	if (hook->kind <= HOOK_EXIT)
		return attach_syscall_hook(hooks, hook);
	if (hook->kind == HOOK_STANDARD)
		return standard_attach(hook->standard, hook->loaded, &hook->link);
	for (uint32_t i = 0; i < hook->site_count; i++)
		points[hook->first_site + i].program = bpf_program__fd(hook->loaded);
	return NULL;
}

struct error *programs_start(struct hooks *hooks, const struct live_config *config)
{
	struct load_request request = {
		{ &hooks->routines, .sites = BUFFER_ELEMENTS(&config->sites, struct site),
		  .has_classic_hooks = hooks->support.skips_raw_hooks },
		hooks->support.has_uprobe_multi,
		config->is_verbose,
	};

	FOR_EACH_PROGRAM (program, &config->programs) {
		TRY(program_load(program, &request));
		listen_to_libbpf(config->is_verbose);
		FOR_EACH_HOOK (hook, program)
			TRY(blame_hook(program, hook, attach(hooks, hook)));
	}
	return NULL;
}

uint64_t programs_count_skips(const struct live_config *config)
{
	uint64_t skips = 0;

	FOR_EACH_PROGRAM (program, &config->programs)
		FOR_EACH_HOOK (hook, program)
			skips += count_new_skips(bpf_program__fd(hook->loaded),
						 &hook->counted_skips);
	return skips;
}

void programs_detach(const struct live_config *config)
{
	const struct buffer *programs = &config->programs.each;

	for (size_t index = BUFFER_COUNT(programs, struct program); index-- > 0;) {
		const struct program *program = &BUFFER_ELEMENTS(programs, struct program)[index];

		for (size_t i = program->hook_count; i-- > 0;) {
			bpf_link__destroy(program->hooks[i].link);
			program->hooks[i].link = NULL;
		}
	}
}

void programs_report(const struct hooks *hooks, const struct live_config *config,
		     struct event_sink *sink)
{
	struct variable_output output = {
		{ RECORD_POINT, host_abis[0], CALL_FIRST | CALL_RETURNED, .pid = (uint32_t)getpid(),
		  .tid = (uint32_t)getpid(), .time = hooks_now(hooks), .comm = "calltap" },
		config->abis->abis[host_abis[0]],
		sink,
	};

	FOR_EACH_PROGRAM (program, &config->programs)
		variables_put(&program->variables, program->object, &output);
}
