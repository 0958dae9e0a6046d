#include "live/socket_peer.h"

#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/memory.h"

/* Copies one attribute of a unix socket, and returns its size, or 0. */
static size_t ask_about_unix(uint64_t inode, uint32_t show, int attribute, void *value, size_t size)
{
	AUTO_CLOSE int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
	struct {
		struct nlmsghdr header;
		struct unix_diag_req query;
	} request = {
		{ sizeof(request), SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST },
		{ AF_UNIX, .udiag_ino = (uint32_t)inode, show, { ~0U, ~0U } },
	};
	struct {
		struct nlmsghdr header;
		struct unix_diag_msg socket;
		struct rtattr attributes[128];
	} reply;

	if (send(fd, &request, sizeof(request), 0) < 0 ||
	    recv(fd, &reply, sizeof(reply), 0) < (ssize_t)sizeof(reply.header) ||
	    reply.header.nlmsg_type != SOCK_DIAG_BY_FAMILY)
		return 0;

	long left = (long)reply.header.nlmsg_len - (long)NLMSG_LENGTH(sizeof(reply.socket));
	for (struct rtattr *each = reply.attributes; RTA_OK(each, left);
	     each = RTA_NEXT(each, left)) {
		if (each->rta_type == attribute && RTA_PAYLOAD(each) <= size) {
			memcpy(value, RTA_DATA(each), RTA_PAYLOAD(each));
			return RTA_PAYLOAD(each);
		}
	}
	return 0;
}

static uint32_t unix_peer(uint64_t inode)
{
	uint32_t peer = 0;

	ask_about_unix(inode, UDIAG_SHOW_PEER, UNIX_DIAG_PEER, &peer, sizeof(peer));
	return peer;
}

struct connection {
	char local[48], remote[48], inode[24];
};

/* An IPv4 address reads the same at the end of its IPv6 form. */
static bool is_same_endpoint(const char *a, const char *b)
{
	size_t a_length = strlen(a), b_length = strlen(b);

	return a_length < b_length ? !strcmp(a, b + b_length - a_length)
				   : !strcmp(a + a_length - b_length, b);
}

/* Finds the TCP socket with that inode, or else the one at the other end of `other`. */
static bool find_connection(uint64_t inode, const struct connection *other,
			    struct connection *found)
{
	static const char *const tables[] = { "/proc/net/tcp", "/proc/net/tcp6" };
	bool is_found = false;
	char line[256];

	for (size_t i = 0; i < COUNT_OF(tables) && !is_found; i++) {
		FILE *table = fopen(tables[i], "re");

		while (table && !is_found && fgets(line, sizeof(line), table)) {
			if (sscanf(line, "%*s %47s %47s %*s %*s %*s %*s %*s %*s %23s", found->local,
				   found->remote, found->inode) != 3)
				continue;
			is_found = other ? is_same_endpoint(found->local, other->remote) &&
						   is_same_endpoint(found->remote, other->local)
					 : strtoull(found->inode, NULL, 10) == inode;
		}
		if (table)
			fclose(table);
	}
	return is_found;
}

static uint64_t tcp_peer(uint64_t inode)
{
	struct connection own, peer;

	if (!find_connection(inode, NULL, &own) || !find_connection(0, &own, &peer))
		return 0;
	return strtoull(peer.inode, NULL, 10);
}

uint64_t socket_peer(uint64_t inode)
{
	return unix_peer(inode) ?: tcp_peer(inode);
}

bool socket_shows_output(uint64_t inode)
{
	char name[sizeof(struct sockaddr_un)];
	uint32_t peer = unix_peer(inode);

	if (!peer)
		return tcp_peer(inode);

	size_t size = ask_about_unix(peer, UDIAG_SHOW_NAME, UNIX_DIAG_NAME, name, sizeof(name));
	return memmem(name, size, "/.X11-unix/", strlen("/.X11-unix/")) ||
	       memmem(name, size, "/wayland-", strlen("/wayland-"));
}
