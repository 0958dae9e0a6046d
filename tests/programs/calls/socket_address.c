#include <arpa/inet.h>
#include <linux/can.h>
#include <linux/if_alg.h>
#include <linux/if_ether.h>
#include <linux/if_packet.h>
#include <linux/if_xdp.h>
#include <linux/netlink.h>
#include <linux/tipc.h>
#include <linux/vm_sockets.h>
#include <net/if_arp.h>
#include <string.h>
#include <sys/un.h>

#include "expect.h"

/* With no socket, an address of any family is safe to pass. */
static void shows(const void *address, size_t size, const char *expected)
{
	TRACED(bind, -1, address, size);
	EXPECT("fd: -1, umyaddr: %s, addrlen: %zu", expected, size);
}

#define SHOWS(address, expected) shows(&(address), sizeof(address), expected)

static void unix_addresses(void)
{
	struct sockaddr_un path = { AF_UNIX, "/run/x\0junk" }, abstract = { AF_UNIX, "\0a\0b" };

	SHOWS(path, "{ family: UNIX, path: \"/run/x\" }");
	shows(&path, 6, "{ family: UNIX, path: \"/run\" }");
	shows(&path, 2, "{ family: UNIX }");
	shows(&abstract, 6, "{ family: UNIX, path: \"\\0a\\0b\" }");

	memset(path.sun_path, 'p', sizeof(path.sun_path));
	shows(at_page_end(&path, sizeof(path)), sizeof(path),
	      text("{ family: UNIX, path: \"%.108s\" }", path.sun_path));
}

static void internet_addresses(void)
{
	struct sockaddr_in four = { AF_INET, htons(8080), { htonl(INADDR_LOOPBACK) }, { 0 } };
	struct sockaddr_in6 six = { AF_INET6, htons(443), htonl(0x12345), in6addr_loopback, 3 };

	SHOWS(four, "{ family: INET, port: 8080, addr: 127.0.0.1 }");
	shows(&four, 7, "{ family: INET, port: 8080 }");
	SHOWS(six, "{ family: INET6, port: 443, flowinfo: 0x12345, addr: ::1, scope_id: 3 }");
	shows(&six, 24, "{ family: INET6, port: 443, flowinfo: 0x12345, addr: ::1 }");
}

static void link_addresses(void)
{
	struct sockaddr_ll packet = {
		AF_PACKET, htons(ETH_P_ARP), 2, ARPHRD_ETHER, PACKET_OUTGOING, 6, "\2\0\0\0\0\xfe",
	};
	struct sockaddr_xdp xdp = { AF_XDP, XDP_COPY, 2, 0, 9 };
	struct sockaddr_can can = { .can_family = AF_CAN, .can_ifindex = 4 };

	SHOWS(packet, "{ family: PACKET, protocol: ARP, ifindex: 2, hatype: ETHER, "
		      "pkttype: OUTGOING, halen: 6, addr: 02:00:00:00:00:fe }");
	SHOWS(xdp, "{ family: XDP, flags: COPY, ifindex: 2, queue_id: 0 }");
	SHOWS(can, "{ family: CAN, ifindex: 4 }");
}

static void other_addresses(void)
{
	struct sockaddr_nl netlink = { AF_NETLINK, 0, 0, 0x11 };
	struct sockaddr_vm vsock = { .svm_family = AF_VSOCK, .svm_port = 9, .svm_cid = -1U };
	struct sockaddr_alg algorithm = { AF_ALG, "hash", 0, 0, "sha256" };
	struct sockaddr_tipc tipc = {
		AF_TIPC,
		TIPC_SERVICE_RANGE,
		TIPC_NODE_SCOPE,
		{ .nameseq = { 70, 0, 9 } },
	};
	struct sockaddr unspecified = { AF_UNSPEC, "junk" }, unknown = { 999, "abc" };

	SHOWS(netlink, "{ family: NETLINK, pid: 0, groups: 0x11 }");
	SHOWS(vsock, "{ family: VSOCK, port: 9, cid: ANY }");
	SHOWS(algorithm, "{ family: ALG, type: \"hash\", name: \"sha256\" }");
	SHOWS(tipc, "{ family: TIPC, addrtype: SERVICE_RANGE, scope: NODE_SCOPE, "
		    "addr: { type: 70, lower: 0, upper: 9 } }");
	SHOWS(unspecified, "{ family: UNSPEC }");
	shows(&unknown, 5, "{ family: 999, data: \"abc\" }");
}

static void bad_addresses(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET };
	void *nowhere = unmapped(), *partial = at_page_end(&address, 6);

	shows(nowhere, sizeof(address), text("%p", nowhere));
	shows(partial, sizeof(address), text("%p", partial));
	shows(&address, 1, text("%p", (void *)&address));
	TRACED(bind, -1, NULL, 0);
	EXPECT("fd: -1");
}

int main(void)
{
	unix_addresses();
	internet_addresses();
	link_addresses();
	other_addresses();
	bad_addresses();
	return 0;
}
