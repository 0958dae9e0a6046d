#include <arpa/inet.h>
#include <linux/filter.h>
#include <linux/if_packet.h>
#include <linux/netlink.h>
#include <linux/tls.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

#include "expect.h"

/* With no socket, any option is safe to set. */
static void sets(int level, int name, const void *value, size_t size, const char *expected)
{
	TRACED(setsockopt, -1, level, name, value, size);
	EXPECT("fd: -1, %s, optlen: %zu", expected, size);
}

#define SETS(level, name, value, expected) sets(level, name, &(value), sizeof(value), expected)

static void yields(int fd, int level, int name, socklen_t room, const char *expected)
{
	char value[512];
	socklen_t length = room;

	REQUIRE(!TRACED(getsockopt, fd, level, name, value, &length));
	EXPECT("fd: %s, %s, optlen: %s", fd_text(fd), expected, text("%u => %u", room, length));
}

static void plain_values(void)
{
	int zero = 0, negative = -1;
	unsigned char byte = 200;
	void *nowhere = unmapped();

	SETS(SOL_SOCKET, SO_REUSEADDR, zero, "level: SOCKET, optname: REUSEADDR, optval: 0");
	SETS(SOL_IPV6, IPV6_UNICAST_HOPS, negative,
	     "level: IPV6, optname: UNICAST_HOPS, optval: -1");
	SETS(SOL_IP, IP_MULTICAST_TTL, byte, "level: IP, optname: MULTICAST_TTL, optval: 200");
	SETS(SOL_NETLINK, NETLINK_EXT_ACK, zero, "level: NETLINK, optname: EXT_ACK, optval: 0");
	sets(999, 0, "abcde", 5, "level: 999, optname: 0, optval: \"abcde\"");
	sets(SOL_TCP, TCP_NODELAY, nowhere, 4,
	     text("level: TCP, optname: NODELAY, optval: %p", nowhere));
	sets(SOL_TCP, 999, NULL, 4, "level: TCP, optname: 999");
}

static void socket_structs(void)
{
	struct linger linger = { 1, 0 };
	struct timeval timeout = { 2, 500 };
	void *partial = at_page_end(&linger, 4);

	SETS(SOL_SOCKET, SO_LINGER, linger,
	     "level: SOCKET, optname: LINGER, optval: { l_onoff: 1, l_linger: 0 }");
	sets(SOL_SOCKET, SO_LINGER, &linger, 5,
	     "level: SOCKET, optname: LINGER, optval: { l_onoff: 1 }");
	sets(SOL_SOCKET, SO_LINGER, partial, 8,
	     text("level: SOCKET, optname: LINGER, optval: %p", partial));
	SETS(SOL_SOCKET, SO_RCVTIMEO, timeout,
	     "level: SOCKET, optname: RCVTIMEO_OLD, optval: { tv_sec: 2, tv_usec: 500 }");
	SETS(SOL_SOCKET, SO_BINDTODEVICE, "eth9",
	     "level: SOCKET, optname: BINDTODEVICE, optval: \"eth9\"");
}

static void memberships(void)
{
	struct ip_mreq four = { { htonl(0xe00000fb) }, { 0 } };
	struct ipv6_mreq six = { in6addr_loopback, 2 };
	struct group_req group = { .gr_interface = 1 };
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = four.imr_multiaddr };
	struct packet_mreq link = { 2, PACKET_MR_MULTICAST, 3, { 1, 0, 0x5e } };

	memcpy(&group.gr_group, &address, sizeof(address));
	SETS(SOL_IP, IP_ADD_MEMBERSHIP, four,
	     "level: IP, optname: ADD_MEMBERSHIP, "
	     "optval: { imr_multiaddr: 224.0.0.251, imr_address: 0.0.0.0 }");
	SETS(SOL_IPV6, IPV6_ADD_MEMBERSHIP, six,
	     "level: IPV6, optname: ADD_MEMBERSHIP, "
	     "optval: { ipv6mr_multiaddr: ::1, ipv6mr_ifindex: 2 }");
	SETS(SOL_IP, MCAST_JOIN_GROUP, group,
	     "level: IP, optname: MCAST_JOIN_GROUP, "
	     "optval: { gr_interface: 1, gr_group: { family: INET, port: 0, addr: 224.0.0.251 } }");
	SETS(SOL_PACKET, PACKET_ADD_MEMBERSHIP, link,
	     "level: PACKET, optname: ADD_MEMBERSHIP, "
	     "optval: { mr_ifindex: 2, mr_type: MULTICAST, mr_alen: 3, mr_address: 01:00:5e }");
}

static void keys_stay_out(void)
{
	struct tls12_crypto_info_aes_gcm_128 session = {
		.info = { TLS_1_3_VERSION, TLS_CIPHER_AES_GCM_128 },
		.key = "secret",
	};

	SETS(SOL_TLS, TLS_TX, session,
	     "level: TLS, optname: TX, optval: { version: 1_3_VERSION, cipher_type: AES_GCM_128 }");
}

static void queries(void)
{
	int pair[2], stream = socket(AF_INET, SOCK_STREAM, 0);

	REQUIRE(!socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
	yields(stream, SOL_SOCKET, SO_TYPE, 64, "level: SOCKET, optname: TYPE, optval: STREAM");
	yields(stream, SOL_SOCKET, SO_ERROR, 4, "level: SOCKET, optname: ERROR, optval: 0");
	yields(stream, SOL_TCP, TCP_NODELAY, 4, "level: TCP, optname: NODELAY, optval: 0");
	yields(stream, SOL_TCP, TCP_INFO, 2,
	       "level: TCP, optname: INFO, optval: { tcpi_state: CLOSE, tcpi_ca_state: Open }");
	REQUIRE(!setsockopt(stream, SOL_TCP, TCP_CONGESTION, "reno", 4));
	yields(stream, SOL_TCP, TCP_CONGESTION, 64,
	       "level: TCP, optname: CONGESTION, optval: \"reno\"");
	yields(pair[0], SOL_SOCKET, SO_PEERCRED, 12,
	       text("level: SOCKET, optname: PEERCRED, optval: { pid: %s, uid: %d, gid: %d }",
		    own_pid_text(), geteuid(), getegid()));
}

/* A peer that closes with data unread resets the connection. */
static void pending_error(void)
{
	int pair[2];

	REQUIRE(!socketpair(AF_UNIX, SOCK_STREAM, 0, pair) && write(pair[0], "x", 1) == 1);
	close(pair[1]);
	yields(pair[0], SOL_SOCKET, SO_ERROR, 4,
	       "level: SOCKET, optname: ERROR, optval: ECONNRESET");
}

#define FILTER_TEXT "[{ code: RET|K, k: 0xffff }]"

static void filters(void)
{
	struct sock_filter accept_all = BPF_STMT(BPF_RET | BPF_K, 0xffff);
	struct sock_fprog program = { 1, &accept_all };
	int fd = socket(AF_UNIX, SOCK_DGRAM, 0);

	REQUIRE(!TRACED(setsockopt, fd, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof(program)));
	EXPECT("fd: %s, level: SOCKET, optname: ATTACH_FILTER, "
	       "optval: { len: 1, filter: " FILTER_TEXT " }, optlen: %zu",
	       fd_text(fd), sizeof(program));
	yields(fd, SOL_SOCKET, SO_GET_FILTER, 8,
	       "level: SOCKET, optname: GET_FILTER, optval: " FILTER_TEXT);
}

static void failed_queries(void)
{
	int value = 7;
	socklen_t length = sizeof(value);
	void *nowhere = unmapped();

	TRACED(getsockopt, -1, SOL_SOCKET, SO_TYPE, &value, &length);
	EXPECT("fd: -1, level: SOCKET, optname: TYPE, optval: %p, optlen: 4", (void *)&value);
	TRACED(getsockopt, -1, SOL_IP, IP_TTL, NULL, nowhere);
	EXPECT("fd: -1, level: IP, optname: TTL, optlen: %p", nowhere);
}

int main(void)
{
	plain_values();
	socket_structs();
	memberships();
	keys_stay_out();
	queries();
	pending_error();
	filters();
	failed_queries();
	return 0;
}
