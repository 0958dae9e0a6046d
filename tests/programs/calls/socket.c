#include <arpa/inet.h>
#include <linux/if_ether.h>
#include <linux/netlink.h>
#include <sys/un.h>
#include <unistd.h>

#include "expect.h"

static const struct sockaddr_un name = { AF_UNIX, "listener" };
#define NAME_TEXT "{ family: UNIX, path: \"listener\" }"

static void creation(void)
{
	int pair[2];

	TRACED(socket, AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, IPPROTO_TCP);
	EXPECT("family: INET, type: STREAM|CLOEXEC|NONBLOCK, protocol: TCP");
	TRACED(socket, AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
	EXPECT("family: NETLINK, type: RAW, protocol: ROUTE");
	/* The unknown flag keeps it from seeing any traffic. */
	TRACED(socket, AF_PACKET, SOCK_DGRAM | 0x100, htons(ETH_P_ALL));
	EXPECT("family: PACKET, type: DGRAM|0x100, protocol: ALL");
	TRACED(socket, 999, 15, 7);
	EXPECT("family: 999, type: 0xf, protocol: 7");

	REQUIRE(!TRACED(socketpair, AF_UNIX, SOCK_SEQPACKET, 0, pair));
	EXPECT("family: UNIX, type: SEQPACKET, usockvec: [%s, %s]", fd_text(pair[0]),
	       fd_text(pair[1]));

	void *nowhere = unmapped();
	TRACED(socketpair, AF_UNIX, SOCK_STREAM, 0, nowhere);
	EXPECT("family: UNIX, type: STREAM, usockvec: %p", nowhere);
}

static int start_listener(void)
{
	int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);

	REQUIRE(!TRACED(bind, listener, &name, sizeof(name)));
	EXPECT("fd: %s, umyaddr: " NAME_TEXT ", addrlen: 110", fd_text(listener));
	REQUIRE(!TRACED(listen, listener, 5));
	EXPECT("fd: %s, backlog: 5", fd_text(listener));
	TRACED(listen, -1, 0);
	EXPECT("fd: -1, backlog: 0");
	return listener;
}

static int start_client(void)
{
	int client = socket(AF_UNIX, SOCK_STREAM, 0);
	void *nowhere = unmapped();

	TRACED(connect, client, nowhere, 16);
	EXPECT("fd: %s, uservaddr: %p, addrlen: 16", fd_text(client), nowhere);
	REQUIRE(!TRACED(connect, client, &name, sizeof(name)));
	EXPECT("fd: %s, uservaddr: " NAME_TEXT ", addrlen: 110", fd_text(client));
	return client;
}

static void accepting(int listener)
{
	struct sockaddr_un peer;
	socklen_t length = sizeof(peer);

	TRACED(accept4, listener, &peer, &length, SOCK_CLOEXEC);
	EXPECT("fd: %s, upeer_sockaddr: { family: UNIX }, upeer_addrlen: 110 => 2, flags: CLOEXEC",
	       fd_text(listener));
	TRACED(accept4, listener, &peer, &length, 1);
	EXPECT("fd: %s, upeer_sockaddr: %p, upeer_addrlen: 2, flags: 0x1", fd_text(listener),
	       (void *)&peer);
#ifdef NR_accept
	start_client();
	TRACED(accept, listener, NULL, NULL);
	EXPECT("fd: %s", fd_text(listener));
	TRACED(accept, listener, &peer, &length);
	EXPECT("fd: %s, upeer_sockaddr: %p, upeer_addrlen: 2", fd_text(listener), (void *)&peer);
#endif
}

static void names(int listener, int client)
{
	struct sockaddr_un found;
	socklen_t length = sizeof(found);
	void *nowhere = unmapped();

	TRACED(getpeername, client, &found, &length);
	EXPECT("fd: %s, usockaddr: " NAME_TEXT ", usockaddr_len: 110 => 11", fd_text(client));
	/* The rest of the name is still there from the call before, but not of this one's doing. */
	length = 6;
	TRACED(getsockname, listener, &found, &length);
	EXPECT("fd: %s, usockaddr: { family: UNIX, path: \"list\" }, usockaddr_len: 6 => 11",
	       fd_text(listener));
	TRACED(getsockname, listener, &found, nowhere);
	EXPECT("fd: %s, usockaddr: %p, usockaddr_len: %p", fd_text(listener), (void *)&found,
	       nowhere);
	TRACED(getpeername, listener, &found, &length);
	EXPECT("fd: %s, usockaddr: %p, usockaddr_len: 11", fd_text(listener), (void *)&found);
}

static void ending(int client)
{
	TRACED(shutdown, client, SHUT_RD);
	EXPECT("fd: %s, how: RD", fd_text(client));
	TRACED(shutdown, client, 9);
	EXPECT("fd: %s, how: 9", fd_text(client));
}

static void streams(void)
{
#ifdef NR_getpmsg
	TRACED(getpmsg);
	EXPECT("%s", "");
	TRACED(putpmsg);
	EXPECT("%s", "");
#endif
}

int main(void)
{
	creation();

	int listener = start_listener(), client = start_client();
	accepting(listener);
	names(listener, client);
	ending(client);
	streams();
	return 0;
}
