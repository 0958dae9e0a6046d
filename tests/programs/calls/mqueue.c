#include <mqueue.h>
#include <signal.h>
#include <unistd.h>

#include "expect.h"

/* Returns the queue, whose name is already gone. */
static int opening(void)
{
	struct mq_attr limits = { .mq_flags = -1, .mq_maxmsg = 2, .mq_msgsize = 16 };
	const char *name = text("calltap-test-%d", getpid());
	void *nowhere = unmapped();

	int queue = TRACED(mq_open, name, O_RDWR | O_CREAT | O_EXCL, 0600, &limits);
	EXPECT("u_name: \"%s\", oflag: RDWR|CREAT|EXCL, mode: 0600, "
	       "u_attr: { mq_maxmsg: 2, mq_msgsize: 16 }",
	       name);
	TRACED(mq_unlink, name);
	EXPECT("u_name: \"%s\"", name);
	TRACED(mq_open, name, O_WRONLY, 0777, NULL);
	EXPECT("u_name: \"%s\", oflag: WRONLY", name);
	TRACED(mq_unlink, nowhere);
	EXPECT("u_name: %p", nowhere);
	return queue;
}

static void attributes(int queue)
{
	struct mq_attr wanted = { .mq_flags = O_NONBLOCK, .mq_maxmsg = -1 }, old;

	TRACED(mq_getsetattr, queue, &wanted, &old);
	EXPECT("mqdes: %s, u_mqstat: { mq_flags: NONBLOCK }, "
	       "u_omqstat: { mq_maxmsg: 2, mq_msgsize: 16 }",
	       fd_text(queue));
	TRACED(mq_getsetattr, -1, NULL, &old);
	EXPECT("mqdes: -1, u_omqstat: %p", (void *)&old);
}

static void messages(int queue)
{
	struct timespec deadline = { 1, 2 };
	char data[16];
	unsigned priority;

	TRACED(mq_timedsend, queue, "note", 4, 7, &deadline);
	EXPECT("mqdes: %s, u_msg_ptr: \"note\", msg_len: 4, msg_prio: 7, "
	       "u_abs_timeout: { tv_sec: 1, tv_nsec: 2 }",
	       fd_text(queue));
	TRACED(mq_timedreceive, queue, data, sizeof(data), &priority, NULL);
	EXPECT("mqdes: %s, u_msg_ptr: \"note\", msg_len: 16, u_msg_prio: 7", fd_text(queue));
	TRACED(mq_timedreceive, queue, data, sizeof(data), &priority, NULL);
	EXPECT("mqdes: %s, u_msg_ptr: %p, msg_len: 16, u_msg_prio: %p", fd_text(queue),
	       (void *)data, (void *)&priority);
}

static void notices(int queue)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1 };

	TRACED(mq_notify, queue, &event);
	EXPECT("mqdes: %s, u_notification: { sigev_signo: USR1, sigev_notify: SIGNAL }",
	       fd_text(queue));
	TRACED(mq_notify, queue, NULL);
	EXPECT("mqdes: %s, u_notification: NULL", fd_text(queue));
}

int main(void)
{
	int queue = opening();

	/* A kernel may be built without these calls. */
	if (queue < 0)
		return 0;
	attributes(queue);
	messages(queue);
	notices(queue);
	return 0;
}
