/* The ways in which a template can print a value: `$name:STYLE`. One line for each, by name. */
#pragma once

#include "strace/render.h"

// clang-format off
#define STYLES(X)                                                               \
	X(address) /* where it is, or the address that it is */ \
	X(bare) /* an enum or flags, with no comment if it has no name */ \
	X(capabilities) /* a list of them, as `1<<A|1<<B` */ \
	X(count) /* how many elements it has */ \
	X(cut) /* a name, cut like data */ \
	X(date) /* seconds since 1970, in local time */ \
	X(date_note) /* seconds and the field after them, as a comment */ \
	X(device) /* as `makedev(A, B)` */ \
	X(errno) /* an error number of either sign, by name */ \
	X(given) /* only what went in, by its rules */ \
	X(hardware_address) /* as `00:11:22:33:44:55` */ \
	X(hardware_bytes) /* the same, as an array */ \
	X(hex) /* as `%#x` */ \
	X(hex_string) /* every byte as an escape */ \
	X(indexed) /* a struct of counters, as `[[NAME]=1, ...]` */ \
	X(int) /* the low 32 bits, as `%d` */ \
	X(interface_bytes) /* a length, and how many `struct ifreq` fit in it */ \
	X(interrupted_call) /* the name of what restart_syscall resumes */ \
	X(ip_address) /* as a call of inet_addr or inet_pton */ \
	X(named) /* a constant by its name, whatever -X says */ \
	X(netlink_body) /* a header in braces, and then its attributes */ \
	X(netlink_text) /* an attribute's string, cut if it has no NUL */ \
	X(node_mask) /* a set of `maxnode` NUMA nodes, as words */ \
	X(octal) /* as `%#03o` */ \
	X(option_value) /* a socket option's, as `[1]` or as data */ \
	X(padded_hex) /* as `%#0*x`, as wide as its type */ \
	X(parts) /* flags, of which -X gives each masked field by itself */ \
	X(plain) /* with no rule, and no brackets around it */ \
	X(resized) /* a struct up to its first field, with what the call changed that to */ \
	X(scope_id) /* an IPv6 address's, which may be an interface */ \
	X(shifts) /* a small bitset, as `1<<A|1<<B` */ \
	X(shifts_from_one) /* the same, as `1<<(A-1)` */ \
	X(signed) /* as `%d` */ \
	X(socket_path) /* with `@` for the NUL of an abstract name */ \
	X(syscall) /* a number, as `__NR_name` */ \
	X(task_name) /* a string, cut where the kernel cuts a name */ \
	X(terminal_characters) /* c_cc, with its indexes */ \
	X(ticks) /* clock ticks, and the seconds that they make */ \
	X(unbracketed) /* a list, with no brackets if it has one element */ \
	X(undecoded) /* the bytes that it was decoded from, as a string */ \
	X(undecoded_address) /* those of a socket address, after its family */ \
	X(undecoded_array) /* those of any value, as `[0x1, 0]` */ \
	X(undecoded_hex) /* those of any value, each as an escape */ \
	X(unsigned) /* as `%u` */ \
	X(unterminated) /* data, without a NUL at its end */ \
	X(zero_padded) /* as `%#08x` */ \
	/* end */
// clang-format on

#define DECLARE_STYLE(name) style_function style_##name;
STYLES(DECLARE_STYLE)

/* What follows a number, if that was printed: its name by itself, as a comment, or not at all. */
void render_spelling(struct renderer *renderer, const char *prefix, const char *name);

style_function *find_style(const char *name);
