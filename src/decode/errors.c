/* Error numbers, which are the same on every supported ABI. */
#include <string.h>

#include "base/memory.h"
#include "decode/decode.h"

enum {
	FIRST_INTERNAL = 512
};

/* The C library does not know the kernel's own. */
static const struct error_name internal[] = {
	{ "ERESTARTSYS", "To be restarted if SA_RESTART is set" },
	{ "ERESTARTNOINTR", "To be restarted" },
	{ "ERESTARTNOHAND", "To be restarted if no handler" },
	{ "ENOIOCTLCMD", "No ioctl command" },
	{ "ERESTART_RESTARTBLOCK", "Interrupted by signal" },
	{ "EPROBE_DEFER", "Driver requests probe retry" },
	{ "EOPENSTALE", "Open found a stale dentry" },
	{ "ENOPARAM", "Parameter not supported" },
	[524 - FIRST_INTERNAL] = { "ENOTSUPP", "Operation is not supported" },
};

struct error_name error_name(int number)
{
	if (number >= FIRST_INTERNAL && number < FIRST_INTERNAL + (int)COUNT_OF(internal))
		return internal[number - FIRST_INTERNAL];
	return (struct error_name){ strerrorname_np(number), strerrordesc_np(number) };
}
