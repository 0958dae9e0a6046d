/* Messages go to the socket's own port, so the kernel acts on none of them. */
#include <arpa/inet.h>
#include <errno.h>
#include <linux/genetlink.h>
#include <linux/inet_diag.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <string.h>
#include <sys/socket.h>

#include "expect.h"

static int own;
static struct sockaddr_nl own_address;
static _Alignas(struct nlmsghdr) char buffer[1024];
static size_t used;

static void open_socket(int protocol)
{
	socklen_t length = sizeof(own_address);

	own = socket(AF_NETLINK, SOCK_RAW | SOCK_NONBLOCK, protocol);
	own_address = (struct sockaddr_nl){ AF_NETLINK };
	REQUIRE(!bind(own, (void *)&own_address, length));
	REQUIRE(!getsockname(own, (void *)&own_address, &length));
	REQUIRE(!connect(own, (void *)&own_address, length));
}

static void *add(const void *bytes, size_t size)
{
	void *start = memcpy(buffer + used, bytes, size);

	used += NLMSG_ALIGN(size);
	return start;
}

#define ADD(type, ...) add(&(type){ __VA_ARGS__ }, sizeof(type))

static struct nlmsghdr *begin_message(int type, int flags)
{
	return ADD(struct nlmsghdr, .nlmsg_type = type, .nlmsg_flags = flags);
}

static void end_message(struct nlmsghdr *message)
{
	message->nlmsg_len = buffer + used - (char *)message;
}

static struct nlattr *add_attribute(int type, const void *bytes, size_t size)
{
	struct nlattr *attribute = ADD(struct nlattr, NLA_HDRLEN + size, type);

	add(bytes, size);
	return attribute;
}

#define ATTRIBUTE(name, type, ...) add_attribute(name, &(type){ __VA_ARGS__ }, sizeof(type))

static void end_attribute(struct nlattr *attribute)
{
	attribute->nla_len = buffer + used - (char *)attribute;
}

/* Ends the first message, unless it has a length already. */
static void check(const char *shown)
{
	if (!((struct nlmsghdr *)buffer)->nlmsg_len)
		end_message((struct nlmsghdr *)buffer);
	REQUIRE(TRACED(sendto, own, buffer, used) == (long)used);
	EXPECT("fd: %s, buff: [%s], len: %zu", fd_text(own), shown, used);
	REQUIRE(TRACED(recvfrom, own, buffer, sizeof(buffer)) == (long)used);
	EXPECT("fd: %s, ubuf: [%s], size: 1024", fd_text(own), shown);
	memset(buffer, 0, sizeof(buffer));
	used = 0;
}

static void links(void)
{
	begin_message(RTM_NEWLINK, NLM_F_REQUEST | NLM_F_CREATE);
	ADD(struct ifinfomsg, .ifi_type = 772, .ifi_index = 1, .ifi_flags = 0x10001);
	add_attribute(IFLA_IFNAME, "lo", 3);
	add_attribute(IFLA_ADDRESS, "\2\0\0\0\0\xfe", 6);

	struct nlattr *info = add_attribute(NLA_F_NESTED | IFLA_LINKINFO, "", 0);
	add_attribute(IFLA_INFO_KIND, "bridge", 6);

	struct nlattr *data = add_attribute(IFLA_INFO_DATA, "", 0);
	ATTRIBUTE(IFLA_BR_MAX_AGE, __u32, 2000);
	end_attribute(data);
	end_attribute(info);
	check("{ nlmsg_len: 80, nlmsg_type: NEWLINK, nlmsg_flags: REQUEST|CREATE, payload: { "
	      "ifi_family: UNSPEC, ifi_type: LOOPBACK, ifi_index: 1, ifi_flags: UP|LOWER_UP, "
	      "attributes: [{ nla_len: 7, nla_type: IFNAME, data: \"lo\" }, "
	      "{ nla_len: 10, nla_type: ADDRESS, data: 02:00:00:00:00:fe }, "
	      "{ nla_len: 28, <*>nla_type: LINKINFO, <*>data: [{ nla_len: 10, nla_type: KIND, "
	      "data: \"bridge\" }, { nla_len: 12, nla_type: DATA, data: [{ nla_len: 8, "
	      "nla_type: MAX_AGE, data: 2000 }] }] }] } }");
}

static void addresses_and_routes(void)
{
	struct nlmsghdr *message = begin_message(RTM_NEWADDR, NLM_F_MULTI);

	ADD(struct ifaddrmsg, AF_INET6, 128);
	add_attribute(IFA_ADDRESS, &in6addr_loopback, 16);
	end_message(message);
	message = begin_message(NLMSG_DONE, NLM_F_MULTI);
	ADD(int, 0);
	end_message(message);
	check("{ nlmsg_len: 44, nlmsg_type: NEWADDR, nlmsg_flags: MULTI, payload: { "
	      "ifa_family: INET6, ifa_prefixlen: 128, ifa_scope: UNIVERSE, attributes: [{ "
	      "nla_len: 20, nla_type: ADDRESS, data: ::1 }] } }, "
	      "{ nlmsg_len: 20, nlmsg_type: DONE, nlmsg_flags: MULTI, payload: { error: 0 } }");

	begin_message(RTM_GETROUTE, NLM_F_DUMP);
	ADD(struct rtmsg, AF_INET, .rtm_table = RT_TABLE_MAIN);
	ATTRIBUTE(RTA_GATEWAY, __u32, htonl(0xc0000201));
	check("{ nlmsg_len: 36, nlmsg_type: GETROUTE, nlmsg_flags: DUMP, payload: { "
	      "rtm_family: INET, rtm_table: MAIN, rtm_protocol: UNSPEC, rtm_scope: UNIVERSE, "
	      "rtm_type: UNSPEC, attributes: [{ nla_len: 8, nla_type: GATEWAY, "
	      "data: 192.0.2.1 }] } }");
}

static void errors(void)
{
	begin_message(NLMSG_ERROR, NLM_F_ACK_TLVS);
	ADD(struct nlmsgerr, -EINVAL, { 17, RTM_GETNSID });
	ADD(__u8, AF_INET);
	add_attribute(NLMSGERR_ATTR_MSG, "why", 4);
	check("{ nlmsg_len: 48, nlmsg_type: ERROR, nlmsg_flags: ACK_TLVS, payload: { "
	      "error: -EINVAL, msg: { nlmsg_len: 17, nlmsg_type: GETNSID, payload: { "
	      "rtgen_family: INET } }, attributes: [{ nla_len: 8, nla_type: MSG, "
	      "data: \"why\" }] } }");

	begin_message(NLMSG_ERROR, NLM_F_CAPPED);
	ADD(struct nlmsgerr, 0, { 500, RTM_DELLINK });
	check("{ nlmsg_len: 36, nlmsg_type: ERROR, nlmsg_flags: CAPPED, payload: { error: 0, "
	      "msg: { nlmsg_len: 500, nlmsg_type: DELLINK } } }");
}

static void malformed(void)
{
	begin_message(RTM_NEWNSID, 0);
	ADD(__u8, AF_UNSPEC);
	add_attribute(999, "odd", 3);
	add_attribute(1, "ab", 2);
	ADD(struct nlattr, 1, 2);
	ADD(int, 7);
	check("{ nlmsg_len: 44, nlmsg_type: NEWNSID, payload: { rtgen_family: UNSPEC, attributes: "
	      "[{ nla_len: 7, nla_type: 999, data: \"odd\" }, { nla_len: 6, nla_type: NSID, "
	      "data: \"ab\" }, { nla_len: 1, nla_type: PID }] } }");

	end_message(begin_message(NLMSG_NOOP, 0));
	add("rest", 4);
	check("{ nlmsg_len: 16, nlmsg_type: NOOP }, \"rest\"");

	void *nowhere = unmapped();
	TRACED(sendto, own, nowhere, 16);
	EXPECT("fd: %s, buff: %p, len: 16", fd_text(own), nowhere);

	struct iovec vector = { at_page_end(&(struct nlmsghdr){ 32, RTM_NEWLINK }, 16), 32 };
	TRACED(sendmsg, own, &((struct msghdr){ .msg_iov = &vector, .msg_iovlen = 1 }));
	EXPECT("fd: %s, msg: { msg_iov: [{ iov_base: [{ nlmsg_len: 32, nlmsg_type: NEWLINK, "
	       "payload: %p }], iov_len: 32 }], msg_iovlen: 1 }",
	       fd_text(own), (void *)((char *)vector.iov_base + 16));
}

static void diagnostics(void)
{
	open_socket(NETLINK_SOCK_DIAG);
	begin_message(SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST);
	ADD(struct inet_diag_req_v2, AF_INET, IPPROTO_TCP, 1 << (INET_DIAG_INFO - 1),
	    .idiag_states = 1 << 10, .id = { htons(80), .idiag_dst = { htonl(INADDR_LOOPBACK) } });
	check("{ nlmsg_len: 72, nlmsg_type: SOCK_DIAG_BY_FAMILY, nlmsg_flags: REQUEST, payload: { "
	      "sdiag_family: INET, sdiag_protocol: TCP, idiag_ext: [INFO], idiag_states: [LISTEN], "
	      "id: { idiag_sport: 80, idiag_dport: 0, idiag_src: 0.0.0.0, idiag_dst: 127.0.0.1 "
	      "} } }");

	begin_message(SOCK_DIAG_BY_FAMILY, 0);
	ADD(struct unix_diag_msg, AF_UNIX, SOCK_STREAM, 1, .udiag_ino = 5);
	add_attribute(UNIX_DIAG_MEMINFO, (__u32[]){ 0, 4096 }, 2 * sizeof(__u32));
	check("{ nlmsg_len: 44, nlmsg_type: SOCK_DIAG_BY_FAMILY, payload: { udiag_family: UNIX, "
	      "udiag_type: STREAM, udiag_state: ESTABLISHED, udiag_ino: 5, attributes: [{ "
	      "nla_len: 12, nla_type: MEMINFO, data: { RCVBUF: 4096 } }] } }");
}

static void generic(void)
{
	open_socket(NETLINK_GENERIC);
	begin_message(GENL_ID_CTRL, NLM_F_REQUEST);
	ADD(struct genlmsghdr, CTRL_CMD_GETFAMILY, 1);
	add_attribute(CTRL_ATTR_FAMILY_NAME, "nl80211", 8);
	check("{ nlmsg_len: 32, nlmsg_type: CTRL, nlmsg_flags: REQUEST, payload: { cmd: GETFAMILY, "
	      "version: 1, attributes: [{ nla_len: 12, nla_type: FAMILY_NAME, "
	      "data: \"nl80211\" }] } }");
}

int main(void)
{
	open_socket(NETLINK_ROUTE);
	links();
	addresses_and_routes();
	errors();
	malformed();
	diagnostics();
	generic();
	return 0;
}
