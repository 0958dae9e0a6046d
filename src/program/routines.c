#include "program/routines.h"

static const char *const names[ROUTINE_COUNT] = {
	[ROUTINE_IS_TARGET] = "is_target",
	[ROUTINE_KEEP_USER_HIT] = "keep_user_hit",
	[ROUTINE_KEEP_KERNEL_HIT] = "keep_kernel_hit",
	[ROUTINE_BEGIN_ENTER_HOOK] = "begin_enter_hook",
	[ROUTINE_BEGIN_EXIT_HOOK] = "begin_exit_hook",
	[ROUTINE_HIDE_SYSCALL] = "hide_syscall",
	[ROUTINE_PRINT_IN_TASK] = "print_in_task",
	[ROUTINE_PRINT_IN_KERNEL] = "print_in_kernel",
};

static int take_routine(struct bpf_program *program, struct bpf_prog_load_opts *options,
			long cookie)
{
	struct routines *routines = (struct routines *)cookie;

	for (int i = 0; i < ROUTINE_COUNT; i++)
		if (!strcmp(names[i], bpf_program__name(program)))
			return code_extract(&routines->each[i], program, options);
	return 0;
}

void routines_init(struct routines *routines)
{
	LIBBPF_OPTS(libbpf_prog_handler_opts, options, .cookie = (long)routines,
		    .prog_prepare_load_fn = take_routine);

	*routines =
		(struct routines){ .handler = libbpf_register_prog_handler(
					   "routine", BPF_PROG_TYPE_RAW_TRACEPOINT, 0, &options) };
}

void routines_request(struct routines *routines, struct bpf_object *object)
{
	routines->types = bpf_object__btf(object);
	for (int i = 0; i < ROUTINE_COUNT; i++)
		bpf_program__set_autoload(bpf_object__find_program_by_name(object, names[i]), true);
}

void routines_deinit(struct routines *routines)
{
	if (routines->handler > 0)
		libbpf_unregister_prog_handler(routines->handler);
	for (int i = 0; i < ROUTINE_COUNT; i++)
		code_deinit(&routines->each[i]);
}
