/* A hook of each kind that needs no probe. `seeker` makes the calls. */
#include <calltap.h>

struct seeks {
	__u16 count;
	__s64 last_offset;
};

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 16);
	__type(key, int);
	__type(value, struct seeks);
} by_whence SEC(".maps");

int exits;

/* A function of its own, since a kernel with no JIT is particular about those. */
static __attribute__((noinline)) void count(int whence, __s64 offset)
{
	const struct seeks *before = bpf_map_lookup_elem(&by_whence, &whence);
	struct seeks after;

	__builtin_memset(&after, 0, sizeof(after));
	after.count = before ? before->count + 1 : 1;
	after.last_offset = offset;
	bpf_map_update_elem(&by_whence, &whence, &after, BPF_ANY);
}

int syscall_enter(lseek)(struct syscall_enter_args *call)
{
	printf("before %ld", call->args[1]);
	count((int)call->args[2], (__s64)call->args[1]);
	if (call->args[1] == 1)
		hide_syscall();
	return 0;
}

int syscall_exit(lseek)(struct syscall_exit_args *call)
{
	printf("after %ld: %ld", call->args[1], call->result);
	if (call->args[1] == 2)
		hide_syscall();
	return 0;
}

SEC("sched:sched_process_exec")
int on_exec(void *record)
{
	puts("exec");
	return 1;
}

SEC("raw_tp/sched_process_exit")
int on_exit(void *arguments)
{
	exits++;
	return 0;
}

license(GPL);
