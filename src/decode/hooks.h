/* Decoders, in C, for what the description language cannot say. One line for each, by name. */
#pragma once

#include "decode/decoder.h"

#define HOOKS(X)            \
	X(after_request)    \
	X(bit_fields)       \
	X(bpf_info)         \
	X(by_value)         \
	X(capabilities)     \
	X(device)           \
	X(hardware_address) \
	X(indexed)          \
	X(io_priority)      \
	X(ioctl_request)    \
	X(ipv4)             \
	X(ipv6)             \
	X(last_byte)        \
	X(link_kind)        \
	X(located)          \
	X(mount_string)     \
	X(mount_strings)    \
	X(netlink_list)     \
	X(netlink_payload)  \
	X(netlink_text)     \
	X(overwritten)      \
	X(padded_text)      \
	X(plain_option)     \
	X(quota_request)    \
	X(socket_error)     \
	X(unix_path)        \
	X(unused)           \
	X(wait_status)      \
	/* end */

#define DECLARE_HOOK(name) hook_function hook_##name;
HOOKS(DECLARE_HOOK)
