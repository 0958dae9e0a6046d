#include <linux/io_uring.h>
#include <signal.h>
#include <stdint.h>
#include <sys/uio.h>
#include <unistd.h>

#include "expect.h"

/* Newer than Linux 6.1. */
enum {
	REGISTER_CLOCK = 29,
	REGISTER_CLONE_BUFFERS = 30,
	REGISTER_SEND_MSG_RING = 31,
	REGISTER_QUERY = 35,
};
#define USE_REGISTERED_RING (1U << 31)

/* Negative where the kernel has no io_uring, or refuses it. */
static int ring;

static const char *ring_text(void)
{
	return ring < 0 ? text("%d", ring) : fd_text(ring);
}

static void setup(void)
{
	struct io_uring_params good = { .flags = IORING_SETUP_CLAMP };
	struct io_uring_params bad = {
		.flags = IORING_SETUP_ATTACH_WQ | 1U << 30,
		.features = -1,
		.wq_fd = -1,
	};
	void *partial = at_page_end(&good, sizeof(good) - 1);

	TRACED(io_uring_setup, 1, &bad);
	EXPECT("entries: 1, params: { flags: ATTACH_WQ|0x40000000, wq_fd: -1 }");
	TRACED(io_uring_setup, 1, partial);
	EXPECT("entries: 1, params: %p", partial);

	ring = TRACED(io_uring_setup, 3, &good);
	if (ring < 0) {
		EXPECT("entries: 3, params: { flags: CLAMP }");
		return;
	}
	EXPECT("entries: 3, params: { sq_entries: 4, cq_entries: 8, flags: CLAMP, "
	       "features: SINGLE_MMAP|NODROP|<*>, sq_off: { head: 0, tail: %u, <*>array: %u }, "
	       "cq_off: { head: %u, <*>cqes: %u, flags: %u } }",
	       good.sq_off.tail, good.sq_off.array, good.cq_off.head, good.cq_off.cqes,
	       good.cq_off.flags);
}

static void enter(void)
{
	sigset_t mask;
	struct __kernel_timespec timeout = { 0, 5 };
	struct io_uring_getevents_arg wait = { (uintptr_t)&mask, 8, 0, (uintptr_t)&timeout };

	sigemptyset(&mask);
	sigaddset(&mask, SIGHUP);
	TRACED(io_uring_enter, ring, 0, 0, IORING_ENTER_GETEVENTS, &mask, 8);
	EXPECT("fd: %s, flags: GETEVENTS, argp: [HUP], argsz: 8", ring_text());
	TRACED(io_uring_enter, ring, 0, 1, IORING_ENTER_GETEVENTS | IORING_ENTER_EXT_ARG, &wait,
	       sizeof(wait));
	EXPECT("fd: %s, min_complete: 1, flags: GETEVENTS|EXT_ARG, argp: { sigmask: [HUP], "
	       "sigmask_sz: 8, ts: { tv_sec: 0, tv_nsec: 5 } }, argsz: 24",
	       ring_text());
	TRACED(io_uring_enter, 1, 2, 0, IORING_ENTER_REGISTERED_RING, NULL, 0);
	EXPECT("fd: 1, to_submit: 2, flags: REGISTERED_RING");
}

static void registers(unsigned opcode, const void *argument, unsigned count, const char *expected)
{
	TRACED(io_uring_register, ring, opcode, argument, count);
	EXPECT("fd: %s, opcode: %s%s", ring_text(), expected,
	       count ? text(", nr_args: %u", count) : "");
}

static void resources(void)
{
	static char buffer[16];
	struct iovec range = { buffer, sizeof(buffer) };
	int fds[] = { STDERR_FILENO, -1 }, skip = IORING_REGISTER_FILES_SKIP;
	uint64_t tag = 0x77;
	struct io_uring_files_update update = { 1, 0, (uintptr_t)&skip };
	struct io_uring_rsrc_register tagged = { 1, 0, 0, (uintptr_t)&range, (uintptr_t)&tag };
	void *nowhere = unmapped();

	registers(IORING_REGISTER_BUFFERS, &range, 1,
		  text("REGISTER_BUFFERS, arg: [{ iov_base: %p, iov_len: 16 }]", (void *)buffer));
	registers(IORING_UNREGISTER_BUFFERS, NULL, 0, "UNREGISTER_BUFFERS");
	registers(IORING_REGISTER_BUFFERS2, &tagged, sizeof(tagged),
		  text("REGISTER_BUFFERS2, arg: { nr: 1, data: [{ iov_base: %p, iov_len: 16 }], "
		       "tags: [0x77] }",
		       (void *)buffer));
	registers(IORING_REGISTER_FILES, fds, 2,
		  text("REGISTER_FILES, arg: [%s, -1]", fd_text(STDERR_FILENO)));
	registers(IORING_REGISTER_FILES_UPDATE, &update, 1,
		  "REGISTER_FILES_UPDATE, arg: { offset: 1, fds: [SKIP] }");
	registers(IORING_REGISTER_EVENTFD, nowhere, 1, text("REGISTER_EVENTFD, arg: %p", nowhere));
	registers(999, nowhere, 1, text("0x3e7, arg: %p", nowhere));
}

static void settings(void)
{
	struct io_uring_restriction rules[] = {
		{ .opcode = IORING_RESTRICTION_SQE_OP, .sqe_op = IORING_OP_READV },
		{ .opcode = IORING_RESTRICTION_SQE_FLAGS_ALLOWED, .sqe_flags = IOSQE_ASYNC },
	};
	struct io_uring_sync_cancel_reg cancel = { .addr = 0x99, .timeout = { -1, -1 } };
	struct io_uring_buf_reg buffers = { .ring_entries = 3, .bgid = 2 };
	unsigned long cpus = 5;
	uint32_t clock[4] = { 1 }, clone[8] = { 4, 1 };

	registers(IORING_REGISTER_RESTRICTIONS, rules, 2,
		  "REGISTER_RESTRICTIONS, arg: [{ opcode: SQE_OP, sqe_op: READV }, "
		  "{ opcode: SQE_FLAGS_ALLOWED, sqe_flags: ASYNC }]");
	registers(IORING_REGISTER_SYNC_CANCEL, &cancel, 1,
		  "REGISTER_SYNC_CANCEL, "
		  "arg: { addr: 0x99, timeout: { tv_sec: -1, tv_nsec: -1 } }");
	registers(IORING_REGISTER_PBUF_RING, &buffers, 1,
		  "REGISTER_PBUF_RING, arg: { ring_entries: 3, bgid: 2 }");
	registers(IORING_REGISTER_IOWQ_AFF, &cpus, sizeof(cpus), "REGISTER_IOWQ_AFF, arg: [0, 2]");
	registers(REGISTER_CLOCK, clock, 0, "REGISTER_CLOCK, arg: { clockid: MONOTONIC }");
	registers(REGISTER_CLONE_BUFFERS, clone, 1,
		  "REGISTER_CLONE_BUFFERS, arg: { src_fd: 4, flags: SRC_REGISTERED }");
	TRACED(io_uring_register, 1, IORING_UNREGISTER_FILES | USE_REGISTERED_RING, NULL, 0);
	EXPECT("fd: 1, opcode: UNREGISTER_FILES|REGISTER_USE_REGISTERED_RING");
}

static void answers(void)
{
	uint64_t probe[4] = { 0 };
	struct io_uring_rsrc_update slot = { -1U, 0, ring };

	registers(IORING_REGISTER_PROBE, probe, 2,
		  "REGISTER_PROBE, arg: { last_op: <*>, ops_len: 2, "
		  "ops: [{ op: NOP, flags: SUPPORTED }, { op: READV, flags: SUPPORTED }] }");
	registers(IORING_REGISTER_RING_FDS, &slot, 1,
		  text("REGISTER_RING_FDS, arg: [{ offset: 0, data: %s }]", ring_text()));
}

static void query(void)
{
	uint64_t layout[2] = { 0 };
	struct {
		uint64_t next_entry, query_data;
		uint32_t query_op, size, rest[4];
	} header = { 0, (uintptr_t)layout, 2, sizeof(layout), { 0 } };

	if (TRACED(io_uring_register, -1, REGISTER_QUERY, &header, 0) || !header.size)
		EXPECT("fd: -1, opcode: REGISTER_QUERY, arg: { query_data: <*>, query_op: SCQ<*> "
		       "}");
	else
		EXPECT("fd: -1, opcode: REGISTER_QUERY, arg: { query_data: { hdr_size: %u, "
		       "hdr_alignment: %u }, query_op: SCQ, size: 16 }",
		       (unsigned)layout[0], (unsigned)layout[1]);
}

/* This command is the one that takes an entry. None of these names a ring to send to. */
static void entry_shows(struct io_uring_sqe entry, const char *expected)
{
	TRACED(io_uring_register, -1, REGISTER_SEND_MSG_RING, &entry, 1);
	EXPECT("fd: -1, opcode: REGISTER_SEND_MSG_RING, arg: { %s }, nr_args: 1", expected);
}

static void entries(void)
{
	struct io_uring_sqe reading = { IORING_OP_READ, IOSQE_FIXED_FILE | IOSQE_BUFFER_SELECT,
					.fd = 2, .len = 9, .user_data = 0x10 };
	struct io_uring_sqe opening = { IORING_OP_OPENAT,   .fd = -100,
					.addr = 0x1000,	    .len = 0644,
					.open_flags = 0101, .file_index = IORING_FILE_INDEX_ALLOC };
	struct io_uring_sqe accepting = { IORING_OP_ACCEPT, .ioprio = IORING_ACCEPT_MULTISHOT,
					  .fd = -1, .addr2 = 0x2000, .accept_flags = 02000000 };

	entry_shows(reading, "opcode: READ, flags: FIXED_FILE|BUFFER_SELECT, fd: 2, off: 0, "
			     "len: 9, user_data: 0x10, buf_group: 0");
	entry_shows(opening, "opcode: OPENAT, fd: CWD, addr: 0x1000, len: 0644, "
			     "open_flags: WRONLY|CREAT, user_data: 0, file_index: ALLOC");
	entry_shows(accepting, "opcode: ACCEPT, ioprio: MULTISHOT, fd: -1, addr2: 0x2000, "
			       "accept_flags: CLOEXEC, user_data: 0");
}

int main(void)
{
	setup();
	enter();
	entries();
	query();
	if (ring < 0)
		return 0;
	resources();
	settings();
	answers();
	return 0;
}
