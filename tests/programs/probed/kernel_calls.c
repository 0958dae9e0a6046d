/* Makes the calls whose kernel functions the tests probe. */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
	struct perf_event_attr attributes = { PERF_TYPE_SOFTWARE,
					      sizeof(attributes),
					      PERF_COUNT_SW_TASK_CLOCK,
					      .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID,
					      .disabled = 1,
					      .inherit = 1,
					      .precise_ip = 2,
					      .sample_max_stack = 9 };
	/* On the stack, since a kernel probe cannot read a page that is not faulted in. */
	char path[] = "/dev/null";

	lseek(open(path, O_RDONLY), 0x100000002, SEEK_SET);
	lseek(open(path, O_RDWR), -5, SEEK_END);
	syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0);
	return 0;
}
