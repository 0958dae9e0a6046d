#include <arpa/inet.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "expect.h"

#define SENDER "{ family: UNIX, path: \"from\" }"
#define RECEIVER "{ family: UNIX, path: \"to\" }"

static struct sockaddr_un to = { AF_UNIX, "to" };
static int sender, receiver;

union control {
	struct cmsghdr header;
	char bytes[256];
};

static int bound_socket(const struct sockaddr_un *name)
{
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0);

	REQUIRE(!bind(fd, (const struct sockaddr *)name, sizeof(*name)));
	return fd;
}

static void append_control(struct msghdr *message, int level, int type, const void *data,
			   size_t size)
{
	struct cmsghdr *header = (void *)((char *)message->msg_control + message->msg_controllen);

	*header = (struct cmsghdr){ CMSG_LEN(size), level, type };
	memcpy(CMSG_DATA(header), data, size);
	message->msg_controllen += CMSG_SPACE(size);
}

static void datagrams(void)
{
	struct sockaddr_un from;
	socklen_t length = sizeof(from);
	char data[16];
	void *nowhere = unmapped();

	TRACED(sendto, sender, "hello", 5, MSG_DONTWAIT | MSG_NOSIGNAL, &to, sizeof(to));
	EXPECT("fd: %s, buff: \"hello\", len: 5, flags: DONTWAIT|NOSIGNAL, addr: " RECEIVER
	       ", addr_len: 110",
	       fd_text(sender));
	TRACED(recvfrom, receiver, data, sizeof(data), MSG_PEEK, &from, &length);
	EXPECT("fd: %s, ubuf: \"hello\", size: 16, flags: PEEK, addr: " SENDER
	       ", addr_len: 110 => 7",
	       fd_text(receiver));
	TRACED(recvfrom, receiver, data, 2, MSG_TRUNC, NULL, NULL);
	EXPECT("fd: %s, ubuf: \"he\", size: 2, flags: TRUNC", fd_text(receiver));

	TRACED(recvfrom, receiver, data, 2, 0, &from, &length);
	EXPECT("fd: %s, ubuf: %p, size: 2, addr: %p, addr_len: 7", fd_text(receiver), (void *)data,
	       (void *)&from);
	TRACED(sendto, -1, nowhere, 1, 0x800000, nowhere, 16);
	EXPECT("fd: -1, buff: %p, len: 1, flags: 0x800000, addr: %p, addr_len: 16", nowhere,
	       nowhere);
}

static void send_fds(void)
{
	struct iovec parts[] = { { "ab", 2 }, { "cde", 3 } };
	union control control;
	struct msghdr message = { &to, sizeof(to), parts, 2, &control, 0, 0 };

	append_control(&message, SOL_SOCKET, SCM_RIGHTS, (int[]){ STDIN_FILENO, receiver }, 8);
	TRACED(sendmsg, sender, &message, 0);
	EXPECT("fd: %s, msg: { msg_name: " RECEIVER ", msg_namelen: 110, msg_iov: "
	       "[{ iov_base: \"ab\", iov_len: 2 }, { iov_base: \"cde\", iov_len: 3 }], "
	       "msg_iovlen: 2, msg_control: [{ cmsg_len: %zu, cmsg_level: SOCKET, "
	       "cmsg_type: RIGHTS, cmsg_data: [%d, %d] }], msg_controllen: %zu }",
	       fd_text(sender), CMSG_LEN(8), STDIN_FILENO, receiver, CMSG_SPACE(8));
}

static void receive_fds(void)
{
	struct sockaddr_un from;
	char data[4];
	union control control;
	struct iovec part = { data, sizeof(data) };
	struct msghdr message = { &from, 4, &part, 1, &control, sizeof(control), -1 };
	int fds[2];

	REQUIRE(TRACED(recvmsg, receiver, &message, 0) == 4);
	memcpy(fds, CMSG_DATA(&control.header), sizeof(fds));
	EXPECT("fd: %s, msg: { msg_name: { family: UNIX, path: \"fr\" }, msg_namelen: 7, msg_iov: "
	       "[{ iov_base: \"abcd\", iov_len: 4 }], msg_iovlen: 1, msg_control: "
	       "[{ cmsg_len: %zu, cmsg_level: SOCKET, cmsg_type: RIGHTS, cmsg_data: [%d, %d] }], "
	       "msg_controllen: %zu, msg_flags: TRUNC }",
	       fd_text(receiver), CMSG_LEN(8), fds[0], fds[1], CMSG_SPACE(8));

	TRACED(recvmsg, receiver, &message, 0);
	EXPECT("fd: %s, msg: { msg_name: %p, msg_namelen: 7, msg_iov: [{ iov_base: %p, iov_len: 4 "
	       "}], msg_iovlen: 1, msg_control: %p, msg_controllen: %zu }",
	       fd_text(receiver), (void *)&from, (void *)data, (void *)&control, CMSG_SPACE(8));
}

static void control_shows(int level, int type, const void *data, size_t size, const char *expected)
{
	union control control;
	struct msghdr message = { .msg_control = &control };

	append_control(&message, level, type, data, size);
	TRACED(sendmsg, -1, &message, 0);
	EXPECT("fd: -1, msg: { msg_control: [{ cmsg_len: %zu, %s }], msg_controllen: %zu }",
	       CMSG_LEN(size), expected, CMSG_SPACE(size));
}

#define CONTROL_SHOWS(level, type, data, expected) \
	control_shows(level, type, &(data), sizeof(data), expected)

static void control_kinds(void)
{
	struct ucred credentials = { 0, 0, 7 };
	struct timeval time = { 5, 6 };
	struct in_pktinfo route = { 1, { htonl(INADDR_LOOPBACK) }, { 0 } };
	int two = 2;

	CONTROL_SHOWS(SOL_SOCKET, SCM_CREDENTIALS, credentials,
		      "cmsg_level: SOCKET, cmsg_type: CREDENTIALS, "
		      "cmsg_data: { pid: 0, uid: 0, gid: 7 }");
	CONTROL_SHOWS(SOL_SOCKET, SO_TIMESTAMP, time,
		      "cmsg_level: SOCKET, cmsg_type: TIMESTAMP_OLD, "
		      "cmsg_data: { tv_sec: 5, tv_usec: 6 }");
	CONTROL_SHOWS(SOL_SOCKET, SO_TIMESTAMPING, two,
		      "cmsg_level: SOCKET, cmsg_type: TIMESTAMPING_OLD, cmsg_data: TX_SOFTWARE");
	CONTROL_SHOWS(SOL_IP, IP_PKTINFO, route,
		      "cmsg_level: IP, cmsg_type: PKTINFO, "
		      "cmsg_data: { ipi_ifindex: 1, ipi_spec_dst: 127.0.0.1, ipi_addr: 0.0.0.0 }");
	CONTROL_SHOWS(SOL_IPV6, IPV6_HOPLIMIT, two,
		      "cmsg_level: IPV6, cmsg_type: HOPLIMIT, cmsg_data: 2");
	control_shows(999, 0, "odd", 3, "cmsg_level: 999, cmsg_type: 0, cmsg_data: \"odd\"");
}

static void bad_messages(void)
{
	union control control;
	void *nowhere = unmapped();
	struct msghdr wild = { nowhere, 16, nowhere, 1, nowhere, 16, 0 };
	struct msghdr message = { .msg_control = &control };
	void *partial = at_page_end(&wild, sizeof(wild) / 2);

	TRACED(sendmsg, -1, &wild, 0);
	EXPECT("fd: -1, msg: { msg_name: %p, msg_namelen: 16, msg_iov: %p, msg_iovlen: 1, "
	       "msg_control: %p, msg_controllen: 16 }",
	       nowhere, nowhere, nowhere);
	TRACED(sendmsg, -1, partial, 0);
	EXPECT("fd: -1, msg: %p", partial);
	TRACED(recvmsg, -1, NULL, 0);
	EXPECT("fd: -1");

	append_control(&message, SOL_IP, IP_TOS, "\x10", 1);
	append_control(&message, SOL_IP, IP_TTL, &(int){ 9 }, 4);
	CMSG_NXTHDR(&message, &control.header)->cmsg_len = 1000;
	TRACED(sendmsg, -1, &message, 0);
	EXPECT("fd: -1, msg: { msg_control: [{ cmsg_len: %zu, cmsg_level: IP, cmsg_type: TOS, "
	       "cmsg_data: 16 }, ...], msg_controllen: %zu }",
	       CMSG_LEN(1), message.msg_controllen);
}

static const char *sent_text(const char *data)
{
	return text("msg_hdr: { msg_name: " RECEIVER ", msg_namelen: 110, msg_iov: "
		    "[{ iov_base: \"%s\", iov_len: %zu }], msg_iovlen: 1 }",
		    data, strlen(data));
}

static void send_batch(void)
{
	struct iovec parts[] = { { "one", 3 }, { "three", 5 } };
	struct mmsghdr batch[] = {
		{ { &to, sizeof(to), &parts[0], 1, NULL, 0, 0 }, 99 },
		{ { &to, sizeof(to), &parts[1], 1, NULL, 0, 0 }, 99 },
		/* It has no destination, so the batch stops here. */
		{ { 0 }, 99 },
	};

	REQUIRE(TRACED(sendmmsg, sender, batch, 3, 0) == 2);
	EXPECT("fd: %s, mmsg: [{ %s, msg_len: 3 }, { %s, msg_len: 5 }, {}], vlen: 3",
	       fd_text(sender), sent_text("one"), sent_text("three"));
	TRACED(sendmmsg, -1, batch, 1, MSG_MORE);
	EXPECT("fd: -1, mmsg: [{ %s }], vlen: 1, flags: MORE", sent_text("one"));
}

static void receive_batch(void)
{
	struct sockaddr_un from;
	char data[3][8];
	struct iovec parts[] = { { data[0], 8 }, { data[1], 8 }, { data[2], 8 } };
	struct mmsghdr batch[] = {
		{ { &from, sizeof(from), &parts[0], 1, NULL, 0, 0 }, 99 },
		{ { NULL, 0, &parts[1], 1, NULL, 0, 0 }, 99 },
		{ { NULL, 0, &parts[2], 1, NULL, 0, 0 }, 99 },
	};
	struct timespec timeout = { 100, 0 };
	void *nowhere = unmapped();

	REQUIRE(TRACED(recvmmsg, receiver, batch, 3, MSG_WAITFORONE, &timeout) == 2);
	EXPECT("fd: %s, mmsg: [{ msg_hdr: { msg_name: " SENDER ", msg_namelen: 7, msg_iov: "
	       "[{ iov_base: \"one\", iov_len: 8 }], msg_iovlen: 1 }, msg_len: 3 }, "
	       "{ msg_hdr: { msg_iov: [{ iov_base: \"three\", iov_len: 8 }], msg_iovlen: 1 }, "
	       "msg_len: 5 }], vlen: 3, flags: WAITFORONE, "
	       "timeout: { tv_sec: 100, tv_nsec: 0 } => { tv_sec: %ld, tv_nsec: %ld }",
	       fd_text(receiver), timeout.tv_sec, timeout.tv_nsec);
	TRACED(recvmmsg, -1, nowhere, 1, 0, nowhere);
	EXPECT("fd: -1, mmsg: %p, vlen: 1, timeout: %p", nowhere, nowhere);
}

int main(void)
{
	sender = bound_socket(&(struct sockaddr_un){ AF_UNIX, "from" });
	receiver = bound_socket(&to);
	datagrams();
	send_fds();
	receive_fds();
	control_kinds();
	bad_messages();
	send_batch();
	receive_batch();
	return 0;
}
