/* The switches in which a task goes to sleep: calltap --syscalls -e examples/blocking.c COMMAND */
#include <calltap.h>

enum {
	INTERRUPTIBLE = 1,
	UNINTERRUPTIBLE = 2
};

SEC("sched:sched_switch")
int on_switch(struct trace_event_raw_sched_switch *event)
{
	return event->prev_state & (INTERRUPTIBLE | UNINTERRUPTIBLE);
}

license(GPL);
