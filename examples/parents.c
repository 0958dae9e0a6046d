/* Who starts what, read from the kernel's own structs: calltap -e examples/parents.c make */
#include <calltap.h>

SEC("tp_btf/sched_process_exec")
int BPF_PROG(on_exec, struct task_struct *task, pid_t old_pid, struct linux_binprm *binary)
{
	printf("%s started %s with %d arguments", task->real_parent->comm, binary->filename,
	       binary->argc - 1);
	return 0;
}

license(GPL);
