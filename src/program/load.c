#include "program/load.h"

#include <bpf/btf.h>
#include <errno.h>

#include "base/memory.h"
#include "program/object.h"
#include "program/rejection.h"
#include "program/section.h"
#include "program/standard.h"
#include "wire/control.h"

/* Only what the kernel writes of it takes memory. */
enum {
	LOG_SIZE = (16 << 20) - 1
};

struct loader {
	struct program *program;
	struct load_request request;
	/* An array of the ids of libbpf's section handlers. */
	struct buffer handlers;
	/* The program's types, and then those of the routines. */
	struct btf *types;
	uint32_t static_type;
	char *log;
	/* The one that went to the kernel last, and why it could not, if so. */
	const struct program_hook *hook;
	struct linked_hook linked;
	struct error *error;
};

static void loader_deinit(struct loader *loader)
{
	BUFFER_FOR_EACH (const int, handler, &loader->handlers)
		libbpf_unregister_prog_handler(*handler);
	buffer_deinit(&loader->handlers);
	btf__free(loader->types);
	code_deinit(&loader->linked.code);
	free(loader->log);
}

static struct error *join_types(struct loader *loader)
{
	const struct btf *own = bpf_object__btf(loader->program->object);
	struct linkage *linkage = &loader->request.linkage;
	uint32_t size = 0;
	const void *bytes = own ? btf__raw_data(own, &size) : NULL;
	struct btf *types = loader->types = bytes ? btf__new(bytes, size) : btf__new_empty();

	if (types) {
		int prototype =
			btf__add_func_proto(types, btf__add_int(types, "int", 4, BTF_INT_SIGNED));

		loader->static_type =
			(uint32_t)btf__add_func(types, "calltap", BTF_FUNC_STATIC, prototype);
		linkage->type_shift = loader->static_type;
		if (btf__add_btf(types, linkage->routines->types) > 0 &&
		    !btf__load_into_kernel(types))
			return NULL;
	}
	return failure("the kernel refuses its types: %s (details: -v)", libbpf_complaint());
}

static struct error *link_function(struct loader *loader, struct bpf_program *function,
				   struct bpf_prog_load_opts *options)
{
	__attribute__((cleanup(code_deinit))) struct code user = { 0 };

	if (!loader->types)
		TRY(join_types(loader));
	code_take(&user, function, options);
	code_deinit(&loader->linked.code);
	loader->linked = (struct linked_hook){ .type = bpf_program__type(function) };
	TRY(link_hook(&loader->request.linkage, loader->hook, &user, &loader->linked));
	if (code_give(&loader->linked.code, btf__fd(loader->types), loader->static_type, function,
		      options))
		return failure("libbpf will not take its instructions: %m");
	return NULL;
}

/* libbpf calls this with each function, once that is relocated. */
static int before_loading(struct bpf_program *function, struct bpf_prog_load_opts *options,
			  long cookie)
{
	struct loader *loader = (struct loader *)cookie;

	FOR_EACH_HOOK (hook, loader->program)
		if (hook->loaded == function)
			loader->hook = hook;
	loader->error = link_function(loader, function, options);
	return loader->error ? -EINVAL : 0;
}

static void take_section(struct loader *loader, const struct program_hook *hook)
{
	LIBBPF_OPTS(libbpf_prog_handler_opts, options, .cookie = (long)loader,
		    .prog_prepare_load_fn = before_loading);
	const struct linkage *linkage = &loader->request.linkage;
	enum bpf_prog_type type = BPF_PROG_TYPE_KPROBE;
	enum bpf_attach_type attach_type = 0;

	if (hook->kind == HOOK_STANDARD)
		libbpf_prog_type_by_name(hook->section, &type, &attach_type);
	else if (hook->kind <= HOOK_EXIT && !linkage->has_classic_hooks)
		type = BPF_PROG_TYPE_RAW_TRACEPOINT;
	else if (hook->kind != HOOK_PROBE)
		type = BPF_PROG_TYPE_TRACEPOINT;
	else if (is_on_uprobe(linkage, hook) && loader->request.has_uprobe_multi)
		attach_type = (int)ATTACH_UPROBE_MULTI;

	int handler = libbpf_register_prog_handler(hook->section, type, attach_type, &options);
	BUFFER_PUSH(&loader->handlers, handler);
}

static struct error *configure(struct loader *loader, struct program_hook *hook)
{
	const struct standard_section *standard = hook->standard;

	hook->loaded = bpf_object__find_program_by_name(loader->program->object, hook->function);
	bpf_program__set_log_buf(hook->loaded, loader->log, LOG_SIZE);
	if (standard ? standard->flags & STANDARD_SLEEPS
		     : is_on_uprobe(&loader->request.linkage, hook))
		bpf_program__set_flags(hook->loaded, BPF_F_SLEEPABLE);
	return standard ? standard_configure(standard, hook->loaded,
					     loader->request.has_uprobe_multi)
			: NULL;
}

static struct error *explain_failure(struct loader *loader, int cause)
{
	const struct program *program = loader->program;

	if (loader->error)
		return blame_hook(program, loader->hook, loader->error);
	if (!loader->hook)
		return failure("cannot load %s: %s (details: -v)", program->path,
			       libbpf_complaint());
	if (!loader->log[0])
		return blame_hook(
			program, loader->hook,
			failure("the kernel refuses this kind of program: %s (see: calltap "
				"doctor)",
				strerror(cause)));
	if (loader->request.is_verbose)
		fputs(loader->log, stderr);
	return explain_rejection(program, loader->hook, &loader->linked, loader->log);
}

struct error *program_load(struct program *program, const struct load_request *request)
{
	__attribute__((cleanup(loader_deinit))) struct loader loader = {
		program, *request, .log = allocate(LOG_SIZE)
	};

	FOR_EACH_HOOK (hook, program)
		take_section(&loader, hook);
	listen_to_libbpf(request->is_verbose);
	TRY(object_open(program, &program->object));
	FOR_EACH_HOOK (hook, program)
		TRY(blame_hook(program, hook, configure(&loader, hook)));

	int result = bpf_object__load(program->object);
	return result ? explain_failure(&loader, -result) : NULL;
}
