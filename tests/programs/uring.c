/* Operations on an io_uring, driven by raw syscalls. */
#include <errno.h>
#include <fcntl.h>
#include <linux/io_uring.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "scenario.h"

enum {
	ENTRIES = 8
};

static struct {
	int fd;
	struct io_uring_params layout;
	char *queues;
	char *entries;
	size_t entry_size;
	unsigned unsubmitted;
} ring;

#define SQ(field) ((unsigned *)(ring.queues + ring.layout.sq_off.field))
#define CQ(field) ((unsigned *)(ring.queues + ring.layout.cq_off.field))
#define ADDRESS(pointer) ((unsigned long)(pointer))

/* Both take an opcode without its prefix, and other fields of the entry. */
#define QUEUE(name, ...) queue(&(struct io_uring_sqe){ IORING_OP_##name, __VA_ARGS__ })
#define PERFORM(...) (QUEUE(__VA_ARGS__), next_result())

static void *map_ring(size_t size, off_t offset)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, ring.fd, offset);

	REQUIRE(memory != MAP_FAILED);
	return memory;
}

static void set_up(unsigned flags)
{
	ring.layout = (struct io_uring_params){ .flags = flags };
	ring.fd = (int)syscall(NR_io_uring_setup, ENTRIES, &ring.layout);
	REQUIRE(ring.fd >= 0);
	ring.entry_size = flags & IORING_SETUP_SQE128 ? 128 : 64;
	ring.queues =
		map_ring(ring.layout.sq_off.array + ENTRIES * sizeof(int), IORING_OFF_SQ_RING);
	ring.entries = map_ring(ENTRIES * ring.entry_size, IORING_OFF_SQES);
}

static void queue(const struct io_uring_sqe *entry)
{
	unsigned tail = *SQ(tail);
	/* Backwards, so that an entry can be found only through the array. */
	unsigned place = ENTRIES - 1 - tail % ENTRIES;

	memcpy(ring.entries + place * ring.entry_size, entry, sizeof(*entry));
	SQ(array)[tail % ENTRIES] = place;
	__atomic_store_n(SQ(tail), tail + 1, __ATOMIC_RELEASE);
	ring.unsubmitted++;
}

static void submit(unsigned awaited)
{
	long flags = IORING_ENTER_GETEVENTS | IORING_ENTER_SQ_WAKEUP;

	REQUIRE(syscall(NR_io_uring_enter, ring.fd, ring.unsubmitted, awaited, flags, 0L, 0L) >= 0);
	ring.unsubmitted = 0;
}

static int next_result(void)
{
	unsigned head = *CQ(head);

	do
		submit(1);
	while (__atomic_load_n(CQ(tail), __ATOMIC_ACQUIRE) == head);

	int result = ((struct io_uring_cqe *)CQ(cqes))[head & *CQ(ring_mask)].res;
	__atomic_store_n(CQ(head), head + 1, __ATOMIC_RELEASE);
	return result;
}

static void enroll(unsigned opcode, const void *what)
{
	REQUIRE(!syscall(NR_io_uring_register, ring.fd, opcode, what, 1));
}

/* Takes the ring's flags, and the flags of each entry. */
static void file(char **arguments)
{
	unsigned char flags = (unsigned char)number_from(arguments[1]);
	char data[16], first[2];
	struct iovec parts[] = { { first, sizeof(first) }, { data, sizeof(data) } };
	struct statx status;

	set_up((unsigned)number_from(arguments[0]));

	int fd = PERFORM(OPENAT, flags, .fd = AT_FDCWD, .addr = ADDRESS("made"), .len = 0600,
			 .open_flags = O_RDWR | O_CREAT, .user_data = 1);
	REQUIRE(fd >= 0);
	PERFORM(WRITE, flags, .fd = fd, .addr = ADDRESS("hello"), .len = 5, .user_data = 2);
	PERFORM(READ, flags, .fd = fd, .off = 1, .addr = ADDRESS(data), .len = 16, .user_data = 3);
	PERFORM(READV, flags, .fd = fd, .addr = ADDRESS(parts), .len = 2, .user_data = 4);
	PERFORM(STATX, flags, .fd = AT_FDCWD, .addr = ADDRESS("made"), .addr2 = ADDRESS(&status),
		.len = STATX_SIZE, .user_data = 5);
	PERFORM(RENAMEAT, flags, .fd = AT_FDCWD, .addr = ADDRESS("made"), .len = AT_FDCWD,
		.addr2 = ADDRESS("moved"), .user_data = 6);
}

static void late_read(char **arguments)
{
	char data[16];

	(void)arguments;
	set_up(0);
	QUEUE(READ, .fd = STDIN_FILENO, .addr = ADDRESS(data), .len = 16, .user_data = 1);
	PERFORM(NOP, .user_data = 2);
	next_result();
}

static void failures(void)
{
	char data[8] = "stale";

	PERFORM(OPENAT, .fd = AT_FDCWD, .addr = ADDRESS("absent"), .user_data = 0x10);
	PERFORM(READ, .ioprio = 2 << 13 | 3, .fd = -1, .addr = ADDRESS(data), .len = 8,
		.user_data = 0x11);
	PERFORM(WRITE, .fd = -1, .addr = 0x1000, .len = 8, .user_data = 0x12);
	PERFORM(LAST + 100, .user_data = 0x13);
}

static void buffers(const int pipe_ends[2])
{
	static char provided[8];
	/* Linux 6.1 registers no memory that a file backs. */
	char data[8];

	enroll(IORING_REGISTER_FILES, &pipe_ends[1]);
	enroll(IORING_REGISTER_BUFFERS, &(struct iovec){ data, sizeof(data) });
	PERFORM(WRITE, IOSQE_FIXED_FILE, .addr = ADDRESS("abcdef"), .len = 6, .user_data = 0x20);
	PERFORM(READ_FIXED, .fd = pipe_ends[0], .addr = ADDRESS(data), .len = 2, .user_data = 0x21);
	PERFORM(PROVIDE_BUFFERS, .fd = 1, .addr = ADDRESS(provided), .len = 8, .buf_group = 7);
	PERFORM(READ, IOSQE_BUFFER_SELECT, .fd = pipe_ends[0], .len = 2, .buf_group = 7,
		.user_data = 0x22);

	QUEUE(READ, IOSQE_IO_LINK, .fd = pipe_ends[0], .addr = ADDRESS(data), .len = 2);
	PERFORM(WRITE, .fd = pipe_ends[1], .addr = ADDRESS(data), .len = 2, .user_data = 0x23);
	next_result();
}

static void skipped_successes(void)
{
	QUEUE(NOP, IOSQE_CQE_SKIP_SUCCESS, .user_data = 0x30);
	PERFORM(FSYNC, IOSQE_CQE_SKIP_SUCCESS, .fd = -1, .user_data = 0x31);
}

static void multishot(const int pair[2])
{
	static char provided[2][8];

	PERFORM(PROVIDE_BUFFERS, .fd = 2, .addr = ADDRESS(provided), .len = 8, .buf_group = 9);
	QUEUE(RECV, IOSQE_BUFFER_SELECT, IORING_RECV_MULTISHOT, pair[0], .buf_group = 9,
	      .user_data = 0x40);
	submit(0);
	for (size_t size = 1; size <= 3; size++) {
		REQUIRE(write(pair[1], "abc", size) > 0);
		REQUIRE(next_result() == (size < 3 ? (int)size : -ENOBUFS));
	}
}

static void sockets(void)
{
	struct sockaddr_un name = { AF_UNIX, "listener" }, peer;
	int listener = socket(AF_UNIX, SOCK_STREAM, 0), client = socket(AF_UNIX, SOCK_STREAM, 0);
	socklen_t peer_size = sizeof(peer);
	char data[8];
	struct msghdr sent = { .msg_iov = &(struct iovec){ "pong", 4 }, .msg_iovlen = 1 };
	struct msghdr received = { .msg_iov = &(struct iovec){ data, 8 }, .msg_iovlen = 1 };

	REQUIRE(!bind(listener, (void *)&name, sizeof(name)) && !listen(listener, 1));
	PERFORM(CONNECT, .fd = client, .addr = ADDRESS(&name), .addr2 = sizeof(name),
		.user_data = 0x50);

	int server = PERFORM(ACCEPT, .fd = listener, .addr = ADDRESS(&peer),
			     .addr2 = ADDRESS(&peer_size), .user_data = 0x51);
	PERFORM(SEND, .fd = client, .addr = ADDRESS("ping"), .len = 4, .user_data = 0x52);
	PERFORM(RECV, .fd = server, .addr = ADDRESS(data), .len = 8, .user_data = 0x53);
	PERFORM(SENDMSG, .fd = server, .addr = ADDRESS(&sent), .user_data = 0x54);
	PERFORM(RECVMSG, .fd = client, .addr = ADDRESS(&received), .user_data = 0x55);
}

static void structs(int fd)
{
	struct __kernel_timespec pause = { 0, 1000 };
	struct epoll_event event = { EPOLLIN, { .u64 = 0xabc } };
	struct sockaddr_un name = { AF_UNIX, "listener" };
	__u64 how[3] = { O_CLOEXEC, 0, 0x4 };

	PERFORM(TIMEOUT, .addr = ADDRESS(&pause), .len = 1, .user_data = 0x60);
	PERFORM(OPENAT2, .fd = AT_FDCWD, .addr = ADDRESS("absent"), .addr2 = ADDRESS(how),
		.len = sizeof(how), .user_data = 0x61);
	PERFORM(EPOLL_CTL, .fd = epoll_create1(0), .off = (__u64)fd, .addr = ADDRESS(&event),
		.len = EPOLL_CTL_ADD, .user_data = 0x62);
	PERFORM(SETXATTR, .addr = ADDRESS("user.a"), .addr2 = ADDRESS("b"), .len = 1,
		.addr3 = ADDRESS("absent"), .user_data = 0x63);
	/* Last, since some kernels follow it with a notification. */
	PERFORM(SEND_ZC, .fd = -1, .addr2 = ADDRESS(&name), .addr_len = sizeof(name),
		.user_data = 0x64);
}

static void assorted(char **arguments)
{
	int pipe_ends[2], pair[2];

	(void)arguments;
	REQUIRE(!pipe(pipe_ends) && !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));
	set_up(0);
	failures();
	buffers(pipe_ends);
	skipped_successes();
	multishot(pair);
	sockets();
	structs(pipe_ends[0]);
}

/* Keeps a ring busy, with completions of both kinds, until its input ends. */
static void busy(char **arguments)
{
	(void)arguments;
	set_up(0);
	announce("ready");
	while (!poll(&(struct pollfd){ STDIN_FILENO, POLLIN }, 1, 1)) {
		PERFORM(NOP, .user_data = 0xbad);
		PERFORM(LAST + 100, .user_data = 0xbad);
	}
}

const struct scenario scenarios[] = {
	SCENARIO(file), SCENARIO(late_read), SCENARIO(assorted), SCENARIO(busy), { NULL },
};
