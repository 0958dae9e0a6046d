#include <fcntl.h>
#include <linux/aio_abi.h>
#include <signal.h>
#include <stdint.h>
#include <sys/uio.h>
#include <time.h>

#include "expect.h"

static aio_context_t context;

static void completed_write(int file)
{
	struct iocb request = {
		.aio_data = 0xabc,
		.aio_lio_opcode = IOCB_CMD_PWRITE,
		.aio_fildes = file,
		.aio_buf = (uintptr_t) "data",
		.aio_nbytes = 4,
		.aio_offset = 10,
	};
	struct iocb *requests[] = { &request };
	struct io_event events[2];
	struct timespec timeout = { 60, 0 };

	REQUIRE(TRACED(io_submit, context, 1, requests) == 1);
	EXPECT("ctx_id: %#lx, nr: 1, iocbpp: [{ aio_data: 0xabc, aio_lio_opcode: PWRITE, "
	       "aio_fildes: %s, aio_buf: \"data\", aio_nbytes: 4, aio_offset: 10 }]",
	       context, fd_text(file));
	REQUIRE(TRACED(io_getevents, context, 1, 2, events, &timeout) == 1);
	EXPECT("ctx_id: %#lx, min_nr: 1, nr: 2, events: [{ data: 0xabc, obj: %p, res: 4 }], "
	       "timeout: { tv_sec: 60, tv_nsec: 0 }",
	       context, (void *)&request);
}

static void refused_requests(void)
{
	char buffer[8];
	struct iovec part = { buffer, sizeof(buffer) };
	struct iocb request = {
		.aio_rw_flags = RWF_NOWAIT,
		.aio_lio_opcode = IOCB_CMD_PREADV,
		.aio_fildes = -1,
		.aio_buf = (uintptr_t)&part,
		.aio_nbytes = 1,
		.aio_flags = IOCB_FLAG_RESFD,
		.aio_resfd = -1,
	};
	const char *shown = text("{ aio_rw_flags: NOWAIT, aio_lio_opcode: PREADV, aio_fildes: -1, "
				 "aio_buf: [{ iov_base: %p, iov_len: 8 }], aio_nbytes: 1, "
				 "aio_flags: RESFD, aio_resfd: -1 }",
				 (void *)buffer);
	void *partial = at_page_end(&request, sizeof(request) - 1);
	struct iocb *requests[] = { &request, NULL, partial };

	TRACED(io_submit, context, 3, requests);
	EXPECT("ctx_id: %#lx, nr: 3, iocbpp: [%s, NULL, %p]", context, shown, partial);
	TRACED(io_cancel, context, &request, NULL);
	EXPECT("ctx_id: %#lx, iocb: %s", context, shown);
}

static void masked_waits(void)
{
	struct io_event event;
	sigset_t mask;
	unsigned long pack[] = { (unsigned long)&mask, 8 };
	void *nowhere = unmapped();

	sigemptyset(&mask);
	sigaddset(&mask, SIGINT);
	TRACED(io_pgetevents, context, 0, 1, &event, NULL, pack);
	EXPECT("ctx_id: %#lx, min_nr: 0, nr: 1, events: [], "
	       "usig: { sigmask: [INT], sigsetsize: 8 }",
	       context);
	TRACED(io_pgetevents, 0, 0, 1, &event, nowhere, nowhere);
	EXPECT("ctx_id: 0, min_nr: 0, nr: 1, events: %p, timeout: %p, usig: %p", (void *)&event,
	       nowhere, nowhere);
}

int main(void)
{
	TRACED(io_setup, 0, &context);
	EXPECT("ctxp: %p", (void *)&context);
	/* A kernel may be built without these calls. */
	if (TRACED(io_setup, 4, &context)) {
		EXPECT("nr_events: 4, ctxp: %p", (void *)&context);
		return 0;
	}
	EXPECT("nr_events: 4, ctxp: %#lx", context);
	completed_write(open("file", O_RDWR | O_CREAT, 0600));
	refused_requests();
	masked_waits();
	TRACED(io_destroy, context);
	EXPECT("ctx: %#lx", context);
	return 0;
}
