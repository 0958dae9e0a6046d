#include "live/cpus.h"

#include <ctype.h>
#include <stdint.h>

#include "base/file.h"
#include "base/memory.h"
#include "wire/control.h"

static bool parse_cpu(const char **text, uint32_t *cpu)
{
	if (!isdigit((unsigned char)**text))
		return false;

	unsigned long number = strtoul(*text, (char **)text, 10);
	*cpu = (uint32_t)number;
	return number < MAX_CPUS;
}

bool parse_cpu_list(const char *text, struct buffer *cpus)
{
	do {
		uint32_t first, last;

		if (!parse_cpu(&text, &first))
			return false;
		last = first;
		if (*text == '-' && (text++, !parse_cpu(&text, &last) || last < first))
			return false;
		for (uint32_t cpu = first; cpu <= last; cpu++)
			BUFFER_PUSH(cpus, cpu);
		text += strspn(text, ", \n");
	} while (*text);
	return true;
}

struct error *read_online_cpus(struct buffer *cpus)
{
	static const char path[] = "/sys/devices/system/cpu/online";
	AUTO_FREE char *text = read_file("%s", path);

	if (!text || !parse_cpu_list(text, cpus))
		return failure("cannot read the list of CPUs from %s: %m; mount /sys", path);
	return NULL;
}
