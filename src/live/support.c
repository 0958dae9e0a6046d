#include "live/support.h"

#include <bpf/bpf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/capability.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"

static const char btf_path[] = "/sys/kernel/btf/vmlinux";

static bool has_capability(cap_t capabilities, cap_value_t wanted)
{
	cap_flag_value_t value = CAP_CLEAR;

	cap_get_flag(capabilities, wanted, CAP_EFFECTIVE, &value);
	return value == CAP_SET;
}

static const struct bpf_insn clear_result = { .code = BPF_ALU64 | BPF_MOV | BPF_K };
static const struct bpf_insn may_goto = { .code = BPF_JMP | 0xe0, .off = 1 };

/* Returns the program's fd, or a negative errno. */
static int load_trial(struct bpf_insn tried, uint32_t flags)
{
	const struct bpf_insn instructions[] = {
		clear_result, tried, clear_result, { .code = BPF_JMP | BPF_EXIT }
	};
	LIBBPF_OPTS(bpf_prog_load_opts, options, .prog_flags = flags);

	return bpf_prog_load(BPF_PROG_TYPE_RAW_TRACEPOINT, NULL, "Dual BSD/GPL", instructions,
			     COUNT_OF(instructions), &options);
}

static bool is_accepted(struct bpf_insn tried, uint32_t flags)
{
	AUTO_CLOSE int fd = load_trial(tried, flags);

	return fd >= 0;
}

static bool has_jit(void)
{
	AUTO_CLOSE int fd = load_trial(clear_result, 0);
	struct bpf_prog_info info = { 0 };

	return !bpf_obj_get_info_by_fd(fd, &info, &(uint32_t){ sizeof(info) }) &&
	       info.jited_prog_len;
}

struct error *check_privilege(void)
{
	cap_t own = cap_get_proc();
	bool is_capable = has_capability(own, CAP_SYS_ADMIN) ||
			  (has_capability(own, CAP_BPF) && has_capability(own, CAP_PERFMON));

	cap_free(own);
	if (!is_capable && geteuid())
		return failure("tracing needs root, or CAP_BPF and CAP_PERFMON; run it again as: "
			       "sudo calltap ...");
	if (!is_capable)
		return failure(
			"root lacks CAP_BPF and CAP_PERFMON here; use sudo on the host, or start "
			"the container with --cap-add BPF --cap-add PERFMON");

	if (!is_accepted(clear_result, 0))
		return failure("the kernel refuses BPF tracing programs: %m; a user namespace, a "
			       "seccomp filter or lockdown forbids them, so use sudo on the host");
	return NULL;
}

struct error *check_btf(void)
{
	if (access(btf_path, R_OK))
		return failure(
			"the kernel's BTF is missing (%s: %m); mount /sys, or boot a kernel of "
			"6.1 or later built with CONFIG_DEBUG_INFO_BTF=y",
			btf_path);
	return NULL;
}

static bool has_member(const struct btf *btf, uint32_t id, const char *name)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	for (int i = 0; i < btf_vlen(type); i++)
		if (!strcmp(btf__name_by_offset(btf, btf_members(type)[i].name_off), name))
			return true;
	return false;
}

static uint32_t tracepoint_called(const struct type_index *types, const char *name)
{
	return type_index_hook(types, "btf_trace_", name);
}

/* The typedef is of a pointer to a function, whose first parameter is not the tracepoint's. */
static int tracepoint_arguments(const struct type_index *types, const char *name)
{
	uint32_t id = tracepoint_called(types, name);
	const struct btf_type *type = btf__type_by_id(types->btf, id);

	while (id && !btf_is_func_proto(type))
		type = btf__type_by_id(types->btf, type->type);
	return btf_vlen(type) - 1;
}

static uint32_t struct_called(const struct type_index *types, const char *name)
{
	const struct named_type *found = type_index_struct(types, name);

	return found ? found->id : 0;
}

static void ask_types(const struct type_index *types, struct kernel_support *support)
{
	static const char *const submissions[] = { "io_uring_submit_sqe", "io_uring_submit_req" };

	support->word_struct = struct_called(types, "timespec64");
	support->int_struct = struct_called(types, "timezone");
	support->cast_function = type_index_hook(types, "bpf_", "rdonly_cast");
	support->has_uprobe_multi = struct_called(types, "bpf_uprobe_multi_link");
	support->has_exec_tracepoint = tracepoint_called(types, "sched_prepare_exec");
	support->is_cqe_in_arguments = tracepoint_arguments(types, "io_uring_complete") > 3;
	for (size_t i = 0; i < COUNT_OF(submissions); i++)
		if (tracepoint_called(types, submissions[i]))
			support->submission_tracepoint = submissions[i];
}

/* Reading the file takes a call for each page. From Linux 6.16 on it can be mapped. */
static struct btf *read_kernel_types(void)
{
	AUTO_CLOSE int fd = open(btf_path, O_RDONLY | O_CLOEXEC);
	size_t size = (size_t)lseek(fd, 0, SEEK_END);
	void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (bytes == MAP_FAILED)
		return btf__parse_raw(btf_path);

	struct btf *btf = btf__new(bytes, (uint32_t)size);
	munmap(bytes, size);
	return btf;
}

struct error *probe_kernel(struct kernel_support *support, struct type_index *types)
{
	struct btf *btf = read_kernel_types();

	if (!btf)
		return failure(
			"cannot read the kernel's BTF from %s: %m; if the kernel is newer than "
			"libbpf, upgrade libbpf",
			btf_path);
	*support = (struct kernel_support){ .has_jit = has_jit() };
	type_index_init(types, btf);
	ask_types(types, support);

	/* Hooks became preemptible when they became able to sleep. */
	bool is_preemptible = is_accepted(clear_result, BPF_F_SLEEPABLE);
	/* The guard against recursion is otherwise for each CPU. */
	bool has_guard_per_task = has_member(btf, struct_called(types, "bpf_run_ctx"), "prog");

	support->has_sleepable_hooks = is_preemptible && has_guard_per_task;
	support->skips_raw_hooks = is_preemptible && !has_guard_per_task;
	if (!support->has_jit && !is_accepted(may_goto, 0))
		return failure("before Linux 6.9, calltap needs the BPF JIT; try: sudo sysctl "
			       "net.core.bpf_jit_enable=1");
	return NULL;
}
