/* Holds one file of each kind that has details, at a fixed fd, and closes them in order. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/netlink.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

enum {
	FIRST_FD = 100
};

static int next_fd = FIRST_FD;

static int must(int result)
{
	if (result < 0) {
		perror("fds");
		exit(1);
	}
	return result;
}

/* Prints what the fd must show as. */
#define KEEP(fd, ...) (must(dup2(must(fd), next_fd++)), printf(__VA_ARGS__), putchar('\n'))

static unsigned long inode_of(int fd)
{
	struct stat status;

	must(fstat(fd, &status));
	return status.st_ino;
}

static int port_of(int fd)
{
	struct sockaddr_in6 address = { 0 };

	must(getsockname(fd, (void *)&address, &(socklen_t){ sizeof(address) }));
	return ntohs(address.sin6_port);
}

static void inet_sockets(void)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	struct sockaddr_in6 any = { AF_INET6 };
	int server = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
	int unbound = socket(AF_INET, SOCK_DGRAM, 0), bound = socket(AF_INET6, SOCK_DGRAM, 0);

	must(bind(server, (void *)&address, sizeof(address)));
	must(listen(server, 1));
	address.sin_port = htons(port_of(server));
	must(connect(client, (void *)&address, sizeof(address)));
	must(bind(bound, (void *)&any, sizeof(any)));
	KEEP(server, "TCP:[127.0.0.1:%d]", port_of(server));
	KEEP(client, "TCP:[127.0.0.1:%d->127.0.0.1:%d]", port_of(client), port_of(server));
	KEEP(unbound, "UDP:[%lu]", inode_of(unbound));
	KEEP(bound, "UDPv6:[[::]:%d]", port_of(bound));
}

static void local_sockets(int pair[2])
{
	struct sockaddr_un name = { AF_UNIX, "a\33\"b" };
	struct sockaddr_nl port = { AF_NETLINK, .nl_pid = 1 << 30 | getpid() };
	int netlink = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);

	must(socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
	must(bind(pair[0], (void *)&name, sizeof(name)));
	must(unlink(name.sun_path));
	must(bind(netlink, (void *)&port, sizeof(port)));
	KEEP(pair[0], "UNIX-STREAM:[%lu->%lu,\"a\\33\\\"b\"]", inode_of(pair[0]),
	     inode_of(pair[1]));
	KEEP(netlink, "NETLINK:[ROUTE:%u]", port.nl_pid);
}

static void other_files(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGUSR1);
	KEEP(open("/dev/null", O_RDONLY), "/dev/null<char 1:3>");
	KEEP(syscall(SYS_pidfd_open, getpid(), 0), "pid:%d", getpid());
	KEEP(signalfd(-1, &signals, 0), "signalfd:[USR1]");
	KEEP(eventfd(3, EFD_SEMAPHORE), "{eventfd-count=0x3, eventfd-id=*, eventfd-semaphore=1}");
}

/* The file shows only within a control message and a set. */
static void pass_and_select(const int pair[2])
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = { 0 };
	struct msghdr message = { .msg_iov = &(struct iovec){ (char[]){ 'x' }, 1 },
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = sizeof(control) };
	int file = must(dup2(must(creat("listed", 0600)), FIRST_FD - 1));
	fd_set set;

	*CMSG_FIRSTHDR(&message) =
		(struct cmsghdr){ CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(CMSG_FIRSTHDR(&message)), &file, sizeof(file));
	must(sendmsg(pair[0], &message, 0));
	must(recvmsg(pair[1], &message, 0));
	must(unlink("listed"));
	FD_ZERO(&set);
	FD_SET(file, &set);
	must(pselect(FIRST_FD, NULL, &set, NULL, NULL, NULL));
}

int main(void)
{
	int pair[2];

	inet_sockets();
	local_sockets(pair);
	other_files();
	pass_and_select(pair);
	for (int fd = FIRST_FD; fd < next_fd; fd++)
		close(fd);
	return 0;
}
