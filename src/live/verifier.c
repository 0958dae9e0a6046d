#include "live/verifier.h"

#include <errno.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/thread.h"
#include "live/points.h"
#include "wire/control.h"

enum {
	LOG_SIZE = 8 << 20,
	/* No more programs than this are slow to verify. */
	MOST_THREADS = 4
};

static const struct hook_kind {
	const char *section;
	enum bpf_prog_type type;
	/* What the name of its target's BTF type starts with, if it has one. */
	const char *type_prefix;
	enum bpf_attach_type attach_type;
	bool sleeps;
} kinds[] = {
	[TYPED_TRACEPOINT] = { "hook/tp_btf/", BPF_PROG_TYPE_TRACING, "btf_trace_",
			       BPF_TRACE_RAW_TP },
	[RAW_TRACEPOINT] = { "hook/raw_tp/", BPF_PROG_TYPE_RAW_TRACEPOINT },
	[CLASSIC_TRACEPOINT] = { "hook/tracepoint/", BPF_PROG_TYPE_TRACEPOINT },
	[KERNEL_PROBE] = { "hook/kprobe/", BPF_PROG_TYPE_KPROBE },
	[USER_PROBE] = { "hook/uprobe.s/", BPF_PROG_TYPE_KPROBE, .sleeps = true },
	[SAMPLER] = { "hook/perf_event/", BPF_PROG_TYPE_PERF_EVENT },
	[ITERATOR] = { "hook/iter/", BPF_PROG_TYPE_TRACING, "bpf_iter_", BPF_TRACE_ITER },
	[SLEEPING_ITERATOR] = { "hook/iter.s/", BPF_PROG_TYPE_TRACING, "bpf_iter_", BPF_TRACE_ITER,
				true },
};

void bind_casts(struct code *code, const struct kernel_support *support)
{
	BUFFER_FOR_EACH (struct bpf_insn, instruction, &code->instructions) {
		if (is_helper_call(instruction, CAST_STAND_IN)) {
			instruction->src_reg = BPF_PSEUDO_KFUNC_CALL;
			instruction->imm = (int32_t)support->cast_function;
		}
	}
}

static void read_section(struct hook *hook)
{
	const char *section = bpf_program__section_name(hook->source);

	for (size_t type = 0; type < COUNT_OF(kinds); type++) {
		if (!strncmp(section, kinds[type].section, strlen(kinds[type].section))) {
			hook->type = type;
			hook->target = section + strlen(kinds[type].section);
		}
	}
}

static int take_program(struct bpf_program *program, struct bpf_prog_load_opts *options,
			long cookie)
{
	struct verifier *verifier = (struct verifier *)cookie;
	struct hook *hook = verifier->hooks;

	while (hook->source != program)
		hook++;
	read_section(hook);
	verifier->types_fd = (int)options->prog_btf_fd;
	hook->own_type = options->func_info
				 ? ((const struct bpf_func_info *)options->func_info)->type_id
				 : 0;
	return code_extract(&hook->code, program, options);
}

void verifier_init(struct verifier *verifier, struct hook *hooks, size_t count,
		   const struct kernel_support *support)
{
	LIBBPF_OPTS(libbpf_prog_handler_opts, options, .cookie = (long)verifier,
		    .prog_prepare_load_fn = take_program);

	*verifier = (struct verifier){
		hooks, count, support,
		libbpf_register_prog_handler("hook/", BPF_PROG_TYPE_RAW_TRACEPOINT, 0, &options)
	};
}

void verifier_deinit(struct verifier *verifier)
{
	libbpf_unregister_prog_handler(verifier->handler);
}

struct loading {
	const struct verifier *verifier;
	const struct type_index *kernel;
	struct hook **hooks;
};

static int load_code(const struct hook *hook, struct bpf_prog_load_opts *options)
{
	return bpf_prog_load(kinds[hook->type].type, bpf_program__name(hook->source),
			     "Dual BSD/GPL", code_at(&hook->code, 0), code_length(&hook->code),
			     options);
}

static void load_hook(void *argument, size_t index)
{
	const struct loading *loading = argument;
	const struct kernel_support *support = loading->verifier->support;
	struct hook *hook = loading->hooks[index];
	const struct hook_kind *kind = &kinds[hook->type];
	LIBBPF_OPTS(bpf_prog_load_opts, options, .expected_attach_type = kind->attach_type,
		    .prog_flags = kind->sleeps || hook->may_sleep ? BPF_F_SLEEPABLE : 0);

	if (kind->type_prefix)
		options.attach_btf_id =
			type_index_hook(loading->kernel, kind->type_prefix, hook->target);
	if (hook->type == USER_PROBE && support->has_uprobe_multi)
		options.expected_attach_type = (int)ATTACH_UPROBE_MULTI;
	bind_casts(&hook->code, support);
	code_describe(&hook->code, loading->verifier->types_fd, hook->own_type, &options);

	int fd = load_code(hook, &options);
	if (fd < 0) {
		/* A log slows the verifier, so it is asked for only now. */
		options.log_buf = hook->log = allocate(LOG_SIZE);
		options.log_size = LOG_SIZE;
		options.log_level = 1;
		hook->cause = errno;
		fd = load_code(hook, &options);
	}
	hook->program = fd < 0 ? 0 : fd;
	code_deinit(&hook->code);
}

static int compare_lengths(const void *left, const void *right)
{
	return (int)code_length(&(*(struct hook *const *)right)->code) -
	       (int)code_length(&(*(struct hook *const *)left)->code);
}

struct hook *verifier_load(struct verifier *verifier, const struct type_index *kernel)
{
	AUTO_FREE struct hook **wanted = allocate(verifier->count * sizeof(struct hook *));
	size_t count = 0;

	for (size_t i = 0; i < verifier->count; i++)
		if (verifier->hooks[i].is_wanted)
			wanted[count++] = &verifier->hooks[i];
	qsort(wanted, count, sizeof(struct hook *), compare_lengths);
	run_side_by_side(load_hook, &(struct loading){ verifier, kernel, wanted }, count,
			 MOST_THREADS);
	for (size_t i = 0; i < verifier->count; i++)
		if (verifier->hooks[i].is_wanted && !verifier->hooks[i].program)
			return &verifier->hooks[i];
	return NULL;
}

void hook_unload(struct hook *hook)
{
	if (hook->program)
		close(hook->program);
	free(hook->log);
	code_deinit(&hook->code);
	*hook = (struct hook){ hook->is_wanted };
}
