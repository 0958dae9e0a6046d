/* Which program of a build makes the most calls: calltap -e examples/busiest.c make */
#include <calltap.h>

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4096);
	__type(key, char[16]);
	__type(value, __u64);
} calls SEC(".maps");

int syscall_enter(all)(struct syscall_enter_args *call)
{
	char comm[16] = "";
	__u64 zero = 0;

	bpf_get_current_comm(comm, sizeof(comm));

	__u64 *count = bpf_map_lookup_elem(&calls, comm);
	if (!count) {
		bpf_map_update_elem(&calls, comm, &zero, BPF_NOEXIST);
		count = bpf_map_lookup_elem(&calls, comm);
	}
	if (count)
		__sync_fetch_and_add(count, 1);
	return 0;
}

license(GPL);
