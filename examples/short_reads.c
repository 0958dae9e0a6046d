/* Only reads that get some of what they ask for: calltap -e read,examples/short_reads.c COMMAND */
#include <calltap.h>

__u64 full_reads, short_reads;

int syscall_exit(read)(struct syscall_exit_args *call)
{
	unsigned long asked = call->args[2];

	if (call->result > 0 && call->result < asked) {
		__sync_fetch_and_add(&short_reads, 1);
		return 0;
	}
	if (call->result == asked)
		__sync_fetch_and_add(&full_reads, 1);
	hide_syscall();
	return 0;
}

license(GPL);
