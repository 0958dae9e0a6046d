/* Who is at the other end of a socket on this machine. Sockets are known by their inode numbers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* For a unix or TCP socket. Returns 0 if the peer is elsewhere, or unknown. */
uint64_t socket_peer(uint64_t inode);
/* Whether a terminal's socket leads to where its text appears: a display server, or an ssh client.
 */
bool socket_shows_output(uint64_t inode);
