#include "program/program.h"

#include <bpf/btf.h>

#include "program/object.h"
#include "program/section.h"
#include "program/variables.h"

bool is_program_path(const char *item)
{
	const char *suffix = strrchr(item, '.');

	return suffix && (!strcmp(suffix, ".c") || !strcmp(suffix, ".o"));
}

void programs_add(struct programs *programs, const char *path)
{
	struct program program = { arena_format(&programs->arena, "%s", path) };

	BUFFER_PUSH(&programs->each, program);
}

static void read_prototype(struct arena *arena, const struct btf *btf, struct program_hook *hook)
{
	int id = btf ? btf__find_by_name_kind(btf, hook->function, BTF_KIND_FUNC) : -1;
	const struct btf_type *prototype =
		id > 0 ? btf__type_by_id(btf, btf__type_by_id(btf, (uint32_t)id)->type) : NULL;

	hook->parameter_count = prototype ? btf_vlen(prototype) : -1;
	hook->is_void = prototype && !prototype->type;
	if (hook->parameter_count > 1)
		hook->second_parameter = arena_format(
			arena, "%s", btf__name_by_offset(btf, btf_params(prototype)[1].name_off));
}

static struct error *list_hooks(struct programs *programs, struct program *program,
				const struct bpf_object *object)
{
	AUTO_BUFFER struct buffer hooks = { 0 };
	struct bpf_program *function;

	bpf_object__for_each_program (function, object) {
		struct program_hook hook = {
			.function =
				arena_format(&programs->arena, "%s", bpf_program__name(function)),
			.section = arena_format(&programs->arena, "%s",
						bpf_program__section_name(function)),
		};

		read_prototype(&programs->arena, bpf_object__btf(object), &hook);
		/* Such is a function with no section in an object that has no other. */
		if (bpf_program__autoload(function) && strcmp(hook.section, ".text") != 0)
			BUFFER_PUSH(&hooks, hook);
	}
	if (!hooks.size)
		return failure(
			"%s has no hook; mark a function with syscall_enter(NAME), or with a "
			"section such as SEC(\"func=FUNCTION\")",
			program->path);
	program->hooks = arena_copy(&programs->arena, hooks.bytes, hooks.size);
	program->hook_count = (uint32_t)BUFFER_COUNT(&hooks, struct program_hook);
	return NULL;
}

static struct error *read_program(struct programs *programs, struct program *program)
{
	__attribute__((cleanup(object_close))) struct bpf_object *object = NULL;

	TRY(object_read(program, &programs->compiler));
	listen_to_libbpf(false);
	TRY(object_open(program, &object));
	TRY(list_hooks(programs, program, object));
	variables_find(object, &programs->arena, &program->variables);
	return NULL;
}

static void add_print_site(struct programs *programs, struct buffer *sites)
{
	static const struct type no_parameters = { TYPE_STRUCT };
	struct site site = { { POINT_PRINT, NAME("__bpf_stdout__"), &no_parameters }, SITE_NONE };

	programs->print_site = (uint32_t)BUFFER_COUNT(sites, struct site);
	BUFFER_PUSH(sites, site);
}

struct error *programs_prepare(struct programs *programs, struct prober *prober,
			       struct buffer *sites)
{
	FOR_EACH_PROGRAM (program, programs) {
		TRY(read_program(programs, program));
		FOR_EACH_HOOK (hook, program)
			TRY(section_classify(program, hook, sites));
	}
	/* From here on, a site keeps its index. */
	FOR_EACH_PROGRAM (program, programs) {
		FOR_EACH_HOOK (hook, program)
			TRY(section_resolve(programs, program, hook, prober, sites));
		variables_add_sites(&program->variables, sites);
	}
	add_print_site(programs, sites);
	return NULL;
}

void programs_deinit(struct programs *programs)
{
	FOR_EACH_PROGRAM (program, programs) {
		bpf_object__close(program->object);
		buffer_deinit(&program->elf);
		buffer_deinit(&program->variables);
	}
	buffer_deinit(&programs->each);
	compiler_deinit(&programs->compiler);
	arena_deinit(&programs->arena);
}
