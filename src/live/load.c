/* Loads the BPF object, leaving out what the verifier rejects. */
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/memory.h"

#include "live/harvest.h"
#include "live/hooks.h"
#include "live/kernel_types.h"
#include "live/rules.h"
#include "live/skeleton.h"
#include "program/rejection.h"

enum {
	MOST_CARRIERS = 1024
};

struct loader {
	struct hooks *hooks;
	const struct live_config *config;
	const struct drainers *drainers;
	struct type_index kernel_types;
	struct verifier verifier;
	/* What to say of each rejected handler, if the rest is then accepted. */
	char *warnings[HANDLER_COUNT];
};

static int print_libbpf(enum libbpf_print_level level, const char *format, va_list arguments)
{
	return level == LIBBPF_DEBUG ? 0 : vfprintf(stderr, format, arguments);
}

static struct settings settings_for(const struct live_config *config,
				    const struct kernel_support *support,
				    const struct drainers *drainers)
{
	const struct targets *targets = &config->targets;
	struct settings settings = {
		.can_sleep = support->has_sleepable_hooks && !config->counts_in_kernel,
		.is_cqe_in_arguments = support->is_cqe_in_arguments,
		.captures_memory = !config->counts_in_kernel,
		.captures_paths = true,
		.scope = targets->is_system_wide ? SCOPE_ALL : SCOPE_COMMAND,
		.inherits = INHERIT_THREADS | (targets->inherits ? INHERIT_PROCESSES : 0),
		.holds = config->holds,
		.mimics_ptrace = config->mimics_ptrace,
		.omits_names = config->omits_names,
		.counts = config->counts_in_kernel,
		.hides_exits =
			config->counts_in_kernel && !config->mimics_ptrace && !config->sites.size,
		.notes_cgroups = config->notes_cgroups,
		.times_cpu = config->times_cpu,
		.hides_calls = config->programs.syscall_hook_count > 0,
		.print_site = config->programs.print_site,
		.filters_uid = targets->has_uid,
		.filters_cpus = targets->cpus.size > 0,
		.details = config->limits.details,
		.uid = targets->uid,
		.cgroup_id = targets->cgroup_id,
		.ring_size = (uint32_t)drainers->ring_size,
		.wake_mark = (uint32_t)drainers->block_size,
		.call_budget = (uint32_t)drainers->ring_size / 4,
		.stacks = config->stacks,
	};

	if (!has_switches(&config->filter)) {
		settings.only_failures = config->filter.only_failures;
		settings.least_duration = config->filter.least_duration;
		settings.has_prefilter = config->filter.condition != NULL;
	}
	/* A stack must leave room for the call's arguments. */
	settings.stacks.most_bytes = MIN(settings.stacks.most_bytes, settings.call_budget / 2);
	settings.stacks.page_shift = (uint8_t)__builtin_ctz((unsigned)getpagesize());
	if (targets_are_listed(targets))
		settings.scope = SCOPE_LISTED;
	/* Threads that are named one by one are all that is wanted. */
	if (config->mimics_ptrace ? !targets->inherits : targets->tids.size && !targets->pids.size)
		settings.inherits = 0;
	return settings;
}

static int configure(const struct loader *loader, struct capture_bpf *object)
{
	struct hooks *hooks = loader->hooks;
	const struct targets *targets = &loader->config->targets;
	size_t listed = targets->pids.size + targets->tids.size + targets->excluded_pids.size;

	object->rodata->settings = hooks->settings;
	object->rodata->cast_types =
		(struct cast_types){ hooks->support.word_struct, hooks->support.int_struct };
	/* Its buckets are made at once, whether it is used or not. */
	if (!selection_has(&loader->config->selection, host_abis[0], RING_OPERATION_SLOT))
		bpf_map__set_max_entries(object->maps.operations, 1);
	if (hooks->settings.counts)
		bpf_map__set_max_entries(object->maps.tallies, MOST_TALLIES);
	if (loader->config->programs.each.size)
		routines_request(&hooks->routines, object->obj);
	for (int i = 0; i < HANDLER_COUNT; i++) {
		struct bpf_program *program =
			bpf_object__find_program_by_name(object->obj, handlers[i].program);

		hook_unload(&hooks->each[i]);
		hooks->each[i].source = program;
		hooks->each[i].may_sleep =
			handlers[i].role == ROLE_SYSCALL && hooks->settings.can_sleep;
		bpf_program__set_autoload(program, hooks->each[i].is_wanted);
	}
	return bpf_map__set_max_entries(object->maps.listed,
					MOST_CARRIERS + listed / sizeof(uint32_t)) ||
	       bpf_map__reuse_fd(object->maps.rings, loader->drainers->rings_fd) ||
	       bpf_map__reuse_fd(object->maps.gauges, loader->drainers->gauges_fd);
}

/* Gives up the least that could get the handler accepted, and returns what, or NULL. */
static const char *shed_detail(struct hooks *hooks, int rejected)
{
	struct settings *settings = &hooks->settings;

	if (settings->stacks.method) {
		settings->stacks.method = STACK_NONE;
		return "stacks";
	}
	if (handlers[rejected].detail) {
		hooks->each[rejected].is_wanted = false;
		return handlers[rejected].detail;
	}
	if (settings->captures_paths) {
		settings->captures_paths = false;
		hooks->support.cast_function = 0;
		return "the paths of fds and the names of pids";
	}
	if (settings->captures_memory) {
		settings->captures_memory = false;
		return "paths and what pointers lead to";
	}
	return NULL;
}

static struct error *recover(struct loader *loader, const struct hook *hook)
{
	int rejected = (int)(hook - loader->hooks->each);
	AUTO_FREE char *reason = verifier_reason(*hook->log ? hook->log : strerror(hook->cause));
	const char *program = handlers[rejected].program,
		   *lost = shed_detail(loader->hooks, rejected);

	if (loader->config->is_verbose)
		fputs(hook->log, stderr);
	if (!lost)
		return failure("the verifier rejected %s, which tracing needs: %s (its log: -v)",
			       program, reason);
	free(loader->warnings[rejected]);
	loader->warnings[rejected] = format_string(
		"the verifier rejected %s: %s; tracing goes on without %s (its log: -v)", program,
		reason, lost);
	return NULL;
}

/* The builds differ only in their instructions, so one skeleton fits them all. */
static struct capture_bpf *open_object(const struct hooks *hooks, int types_fd)
{
	const struct kernel_support *support = &hooks->support;
	AUTO_FREE char *path = format_string("/proc/self/fd/%d", types_fd);
	/* Without /proc, libbpf uses all of the kernel's types. */
	LIBBPF_OPTS(bpf_object_open_opts, options,
		    .btf_custom_path = access(path, R_OK) ? NULL : path);
	struct capture_bpf *object = allocate(sizeof(*object));

	if (!capture_bpf__create_skeleton(object)) {
		struct bpf_object_skeleton *skeleton = object->skeleton;

		if (!support->has_jit)
			skeleton->data = capture_interpreted_bpf__elf_bytes(&skeleton->data_sz);
		else if (!support->cast_function)
			skeleton->data = capture_uncast_bpf__elf_bytes(&skeleton->data_sz);
		else if (hooks->settings.stacks.method)
			skeleton->data = capture_stacks_bpf__elf_bytes(&skeleton->data_sz);
		else if (hooks->settings.counts)
			skeleton->data = capture_counting_bpf__elf_bytes(&skeleton->data_sz);
		if (!bpf_object__open_skeleton(skeleton, &options))
			return object;
	}
	capture_bpf__destroy(object);
	return NULL;
}

/* Creates the maps, and hands the programs to the verifier. */
static struct error *prepare_object(struct loader *loader)
{
	struct hooks *hooks = loader->hooks;
	AUTO_CLOSE int types = memfd_create("types", MFD_CLOEXEC);

	capture_bpf__destroy(hooks->object);
	hooks->object = open_object(hooks, types);
	if (!hooks->object ||
	    !write_needed_types(&loader->kernel_types, bpf_object__btf(hooks->object->obj),
				types) ||
	    configure(loader, hooks->object) || capture_bpf__load(hooks->object))
		return failure(
			"cannot load the BPF programs: %m (details: -v; see: calltap doctor)");
	hooks->control = &hooks->object->bss->control;
	for (int i = 0; i < ROUTINE_COUNT; i++)
		bind_casts(&hooks->routines.each[i], &hooks->support);
	return NULL;
}

static struct error *load_until_accepted(struct loader *loader)
{
	for (;;) {
		TRY(prepare_object(loader));

		const struct hook *rejected =
			verifier_load(&loader->verifier, &loader->kernel_types);
		if (!rejected)
			return NULL;
		TRY(recover(loader, rejected));
	}
}

static struct error *load_object(struct loader *loader)
{
	struct hooks *hooks = loader->hooks;
	struct error *error = probe_kernel(&hooks->support, &loader->kernel_types);

	hooks->settings = settings_for(loader->config, &hooks->support, loader->drainers);
	for (int i = 0; i < HANDLER_COUNT; i++)
		hooks->each[i].is_wanted =
			handler_is_needed(&handlers[i], &hooks->support, loader->config);
	verifier_init(&loader->verifier, hooks->each, HANDLER_COUNT, &hooks->support);
	error = error ?: load_until_accepted(loader);
	verifier_deinit(&loader->verifier);
	for (int i = 0; i < HANDLER_COUNT; i++) {
		if (!error && loader->warnings[i])
			say("%s", loader->warnings[i]);
		free(loader->warnings[i]);
	}
	type_index_deinit(&loader->kernel_types);
	return error;
}

struct error *hooks_load(struct hooks *hooks, const struct live_config *config,
			 const struct drainers *drainers)
{
	struct rulebook rulebook;

	libbpf_set_print(config->is_verbose ? print_libbpf : NULL);
	routines_init(&hooks->routines);
	TRY(rulebook_start(&rulebook, config, drainers));

	struct error *error = load_object(&(struct loader){ hooks, config, drainers });
	if (!error)
		error = rulebook_finish(&rulebook, &hooks->object->bss->tables,
					hooks->object->bss->plan_ops);
	if (!error && hooks->settings.has_prefilter)
		fill_prefilter(config, &hooks->object->bss->prefilter);
	rulebook_deinit(&rulebook);
	hooks->point_hooks = rulebook.point_hooks;
	return error;
}
