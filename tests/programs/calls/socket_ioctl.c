#include <arpa/inet.h>
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <string.h>
#include <sys/ioctl.h>

#include "expect.h"

static void queries(int fd)
{
	struct ifreq request = { .ifr_name = "lo" };

	REQUIRE(!TRACED(ioctl, fd, SIOCGIFINDEX, &request));
	EXPECT("fd: %s, cmd: SIOCGIFINDEX, arg: { ifr_name: \"lo\", ifr_ifindex: 1 }", fd_text(fd));
	memset(request.ifr_name, 0, sizeof(request.ifr_name));
	REQUIRE(!TRACED(ioctl, fd, SIOCGIFNAME, &request));
	EXPECT("fd: %s, cmd: SIOCGIFNAME, arg: { ifr_name: \"lo\", ifr_ifindex: 1 }", fd_text(fd));
	REQUIRE(!TRACED(ioctl, fd, SIOCGIFMTU, &request));
	EXPECT("fd: %s, cmd: SIOCGIFMTU, arg: { ifr_name: \"lo\", ifr_mtu: %d }", fd_text(fd),
	       request.ifr_mtu);
	REQUIRE(!TRACED(ioctl, fd, SIOCGIFHWADDR, &request));
	EXPECT("fd: %s, cmd: SIOCGIFHWADDR, arg: { ifr_name: \"lo\", "
	       "ifr_hwaddr: { family: LOOPBACK, addr: 00:00:00:00:00:00 } }",
	       fd_text(fd));

	strcpy(request.ifr_name, "no such");
	TRACED(ioctl, fd, SIOCGIFFLAGS, &request);
	EXPECT("fd: %s, cmd: SIOCGIFFLAGS, arg: { ifr_name: \"no such\" }", fd_text(fd));
}

static void listing(int fd)
{
	struct ifreq first;
	struct ifconf list = { sizeof(first), { .ifcu_req = &first } };
	struct sockaddr_in address;

	REQUIRE(!TRACED(ioctl, fd, SIOCGIFCONF, &list));
	if (!list.ifc_len) {
		EXPECT("fd: %s, cmd: SIOCGIFCONF, arg: { ifc_len: 0, ifc_buf: [] }", fd_text(fd));
		return;
	}
	memcpy(&address, &first.ifr_addr, sizeof(address));
	EXPECT("fd: %s, cmd: SIOCGIFCONF, arg: { ifc_len: %zu, ifc_buf: [{ ifr_name: \"%s\", "
	       "ifr_addr: { family: INET, port: 0, addr: %s } }] }",
	       fd_text(fd), sizeof(first), first.ifr_name, inet_ntoa(address.sin_addr));
}

static void link_state(int fd)
{
	struct ethtool_value link = { ETHTOOL_GLINK, 9 };
	struct ifreq request = { .ifr_name = "lo", .ifr_data = (void *)&link };

	REQUIRE(!TRACED(ioctl, fd, SIOCETHTOOL, &request));
	EXPECT("fd: %s, cmd: SIOCETHTOOL, arg: { ifr_name: \"lo\", ifr_data: { cmd: GLINK, "
	       "data: %u } }",
	       fd_text(fd), link.data);
}

/* With no socket, these change nothing. */
static void settings(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_addr = { htonl(0xc0000201) } };
	struct ifreq request = { .ifr_name = "x0", .ifr_flags = IFF_UP | IFF_NOARP };
	struct arpreq neighbour = { .arp_ha = { ARPHRD_ETHER, "\2" }, .arp_flags = ATF_PERM };
	void *nowhere = unmapped();

	TRACED(ioctl, -1, SIOCSIFFLAGS, &request);
	EXPECT("fd: -1, cmd: SIOCSIFFLAGS, arg: { ifr_name: \"x0\", ifr_flags: UP|NOARP }");
	memcpy(&request.ifr_addr, &address, sizeof(address));
	TRACED(ioctl, -1, SIOCSIFADDR, &request);
	EXPECT("fd: -1, cmd: SIOCSIFADDR, arg: { ifr_name: \"x0\", "
	       "ifr_addr: { family: INET, port: 0, addr: 192.0.2.1 } }");
	memcpy(&neighbour.arp_pa, &address, sizeof(address));
	TRACED(ioctl, -1, SIOCSARP, &neighbour);
	EXPECT("fd: -1, cmd: SIOCSARP, arg: { arp_pa: { family: INET, port: 0, addr: 192.0.2.1 }, "
	       "arp_ha: { family: ETHER, addr: 02:00:00:00:00:00 }, arp_flags: PERM, "
	       "arp_netmask: { family: UNSPEC } }");
	TRACED(ioctl, -1, SIOCBRADDBR, "br9");
	EXPECT("fd: -1, cmd: SIOCBRADDBR, arg: \"br9\"");
	TRACED(ioctl, -1, SIOCSIFMTU, nowhere);
	EXPECT("fd: -1, cmd: SIOCSIFMTU, arg: %p", nowhere);
}

int main(void)
{
	int fd = socket(AF_INET, SOCK_DGRAM, 0);

	queries(fd);
	listing(fd);
	link_state(fd);
	settings();
	return 0;
}
