#include <stdio.h>

#include "cli/commands.h"

static const char usage[] =
	"Usage: calltap [trace] [OPTIONS] [--] COMMAND...   run and trace a command\n"
	"       calltap OPTIONS                             trace the targets named, or the "
	"system\n"
	"       calltap list [GLOB]                         the syscalls and classes that -e "
	"takes\n"
	"       calltap doctor                              what this kernel and user allow\n";

static const char examples[] =
	"  sudo calltap make -j8                 every call of a command and its descendants\n"
	"  sudo calltap -e 'open*' --failure ls  the files that it looks for in vain\n"
	"  sudo calltap -p 1234 --duration 10    a running process's calls of 10 ms or more\n";

static const char options[] =
	"Targets:\n"
	"  -p, --pid PID,...        running processes, and what they start\n"
	"  -t, --tid TID,...        single threads\n"
	"  -a, --all-cpus           the whole system\n"
	"  -u, --uid USER           one user's processes\n"
	"  -G, --cgroup CGROUP      a cgroup and those below it: a container or a systemd unit\n"
	"  -C, --cpu CPUS           calls made on these CPUs, such as 0,2-5\n"
	"      --filter-pids PID,.. leave these processes out\n"
	"      --no-inherit         do not follow child processes\n"
	"      --run-as USER        run the command as this user\n"
	"\n"
	"Events:\n"
	"  -e, --event LIST         names, globs and classes: openat,'stat*',%network,'!futex'\n"
	"      --failure            only calls that fail\n"
	"      --duration MS        only calls that take at least this long\n"
	"      --max-events N       stop tracing after N calls\n"
	"  -D, --delay MS           start tracing after this long\n"
	"\n"
	"Output:\n"
	"  -o, --output FILE        write there instead of standard error; - is standard output\n"
	"      --format text|json|strace\n"
	"  -T, --time               times on the monotonic clock, not since the first event\n"
	"      --string-limit N     bytes shown of each data buffer (32)\n"
	"      --show-zeros         also show arguments and fields that are zero\n"
	"      --show-cpu           show each event's CPU\n"
	"      --no-comm            show thread ids without names\n"
	"      --color auto|always|never\n"
	"\n"
	"Buffers:\n"
	"  -m, --mmap-pages SIZE    each CPU's ring, in pages or with K, M or G (2M)\n"
	"      --spool-size SIZE    how much may wait for a slow reader, in memory and on disk "
	"(4G)\n"
	"      --overflow hold|drop when there is no room: pause the traced tasks, or count "
	"losses\n"
	"                           (hold for a command, -p and -t; drop for wider targets)\n"
	"\n"
	"  -v, --verbose            show the logs of libbpf and the verifier\n"
	"  -h, --help\n"
	"      --version\n";

void print_short_help(void)
{
	printf("%s\n%s\nAll options: calltap --help\n", usage, examples);
}

void print_help(void)
{
	printf("%s\n%s\nExamples:\n%s", usage, options, examples);
}
