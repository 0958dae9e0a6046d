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

static bool has_member(const struct btf *btf, const struct btf_type *type, const char *name)
{
	for (int i = 0; i < btf_vlen(type); i++)
		if (!strcmp(btf__name_by_offset(btf, btf_members(type)[i].name_off), name))
			return true;
	return false;
}

/* The typedef is of a pointer to a function, whose first parameter is not the tracepoint's. */
static int tracepoint_arguments(const struct btf *btf, const struct btf_type *type)
{
	return btf_vlen(btf__type_by_id(btf, btf__type_by_id(btf, type->type)->type)) - 1;
}

/* Returns whether the kernel guards against recursion for each task, rather than for each CPU. */
static bool search_btf(const struct btf *btf, struct kernel_support *support)
{
	bool has_guard_per_task = false;

	for (uint32_t id = 1, end = btf__type_cnt(btf); id < end; id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (!btf_is_func(type) && !btf_is_typedef(type) && !btf_is_struct(type))
			continue;

		const char *name = btf__name_by_offset(btf, type->name_off);
		if (btf_is_struct(type) && !strcmp(name, "timespec64"))
			support->word_struct = id;
		if (btf_is_struct(type) && !strcmp(name, "timezone"))
			support->int_struct = id;
		if (name[0] != 'b')
			continue;
		if (!strcmp(name, "bpf_rdonly_cast"))
			support->cast_function = id;
		support->has_uprobe_multi |= !strcmp(name, "bpf_uprobe_multi_link");
		support->has_exec_tracepoint |= !strcmp(name, "btf_trace_sched_prepare_exec");
		if (!strcmp(name, "btf_trace_io_uring_submit_sqe"))
			support->submission_tracepoint = "io_uring_submit_sqe";
		if (!strcmp(name, "btf_trace_io_uring_submit_req"))
			support->submission_tracepoint = "io_uring_submit_req";
		if (!strcmp(name, "btf_trace_io_uring_complete"))
			support->is_cqe_in_arguments = tracepoint_arguments(btf, type) > 3;
		if (!strcmp(name, "bpf_run_ctx"))
			has_guard_per_task |= has_member(btf, type, "prog");
	}
	return has_guard_per_task;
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

struct error *probe_kernel(struct kernel_support *support, struct btf **types)
{
	struct btf *btf = *types = read_kernel_types();

	if (!btf)
		return failure(
			"cannot read the kernel's BTF from %s: %m; if the kernel is newer than "
			"libbpf, upgrade libbpf",
			btf_path);
	*support = (struct kernel_support){ .has_jit = has_jit() };

	/* Hooks became preemptible when they became able to sleep. */
	bool is_preemptible = is_accepted(clear_result, BPF_F_SLEEPABLE);
	bool has_guard_per_task = search_btf(btf, support);

	support->has_sleepable_hooks = is_preemptible && has_guard_per_task;
	support->skips_raw_hooks = is_preemptible && !has_guard_per_task;
	if (!support->has_jit && !is_accepted(may_goto, 0))
		return failure("before Linux 6.9, calltap needs the BPF JIT; try: sudo sysctl "
			       "net.core.bpf_jit_enable=1");
	return NULL;
}
