/* calltap doctor */
#include <fcntl.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "live/hooks.h"
#include "tracepoint/tracefs.h"

static void report(const char *verdict, const char *topic, const char *finding)
{
	printf("%-8s%-12s%s\n", verdict, topic, finding);
}

/* For what tracing cannot do without. Returns whether it is there. */
static bool require(const char *topic, const char *finding, struct error *error)
{
	report(error ? "missing" : "ok", topic, error ? error->message : finding);
	error_destroy(error);
	return !error;
}

static void prefer(const char *topic, bool is_there, const char *finding, const char *lack)
{
	report(is_there ? "ok" : "limited", topic, is_there ? finding : lack);
}

/* Follows only calltap's own children, of which there are none. */
static struct error *try_hooks(struct kernel_support *support)
{
	__attribute__((cleanup(abi_set_deinit))) struct abi_set abis;
	abi_set_init(&abis, host_abis[0]);

	struct live_config config = { &abis, .limits = limits_for(0), .ring_size = 1,
				      .holds = true };
	__attribute__((cleanup(hooks_deinit))) struct hooks hooks = { 0 };
	__attribute__((cleanup(drainers_deinit))) struct drainers drainers = { 0 };

	TRY(drainers_start(&drainers, &config));
	TRY(hooks_load(&hooks, &config, &drainers));
	TRY(drainers_wait_until_ready(&drainers));
	*support = hooks.support;
	return hooks_attach(&hooks, &config.targets);
}

static bool check_hooks(void)
{
	struct kernel_support support = { 0 };

	if (!require("programs", "the BPF programs load and attach", try_hooks(&support)))
		return false;
	prefer("hooks", !support.skips_raw_hooks, "raw tracepoints, the fastest kind",
	       "this kernel skips raw hooks under load, so slower classic ones are used");
	report("ok", "memory",
	       support.has_sleepable_hooks ? "pages that are not faulted in are read at entry"
					   : "pages that are not faulted in are read at exit");
	return true;
}

static bool can_seize_child(void)
{
	pid_t child = fork();

	if (!child) {
		pause();
		_exit(0);
	}

	bool is_seized = child > 0 && !ptrace(PTRACE_SEIZE, child, 0, 0);
	if (child > 0 && !kill(child, SIGKILL))
		waitpid(child, NULL, 0);
	return is_seized;
}

static void check_spool(void)
{
	AUTO_CLOSE int fd = spool_open_file();
	struct statvfs disk = { 0 };
	bool is_usable = fd >= 0 && !fstatvfs(fd, &disk);
	AUTO_FREE char *room =
		format_string("%s has %llu MiB free for a slow reader", spool_directory(),
			      (unsigned long long)disk.f_bavail * disk.f_frsize >> 20);
	AUTO_FREE char *lack = format_string(
		"no private file can be made in %s, so only memory is used; set TMPDIR",
		spool_directory());

	prefer("spool", is_usable, room, lack);
}

static void check_other_events(void)
{
	AUTO_CLOSE int events = -1;
	AUTO_FREE char *clang = NULL;
	struct error *error = tracefs_open(&events);

	prefer("tracepoints", !error, "tracefs can be read", error ? error->message : NULL);
	error_destroy(error);
	prefer("uprobes", !access("/sys/bus/event_source/devices/uprobe", F_OK),
	       "programs and libraries can be probed",
	       "programs cannot be probed; boot a kernel with CONFIG_UPROBE_EVENTS=y");
	prefer("kprobes", !access("/sys/bus/event_source/devices/kprobe", F_OK),
	       "the kernel can be probed",
	       "the kernel cannot be probed; boot one with CONFIG_KPROBE_EVENTS=y");
	prefer("clang", !find_executable("clang", &clang), "-e prog.c can be compiled",
	       "-e prog.c needs it, though prog.o does not; install clang");
}

int doctor_main(int argc, char **argv)
{
	struct utsname system;

	if (argc > 1)
		return error_report(
			usage_error("doctor takes no arguments, so leave out '%s'", argv[1]));
	uname(&system);

	AUTO_FREE char *kernel = format_string("Linux %s on %s", system.release, system.machine);
	report("ok", "kernel", kernel);

	bool can_trace = require("BTF", "the kernel describes its own types", check_btf());
	can_trace &= require("privilege", "BPF tracing programs may be loaded", check_privilege());
	can_trace = can_trace && check_hooks();
	prefer("holding", can_seize_child(), "tasks can be paused when the spool is full",
	       "ptrace is refused, so a full spool can only slow tasks down; allow CAP_SYS_PTRACE");
	check_spool();
	prefer("priority", raise_priority(), "rings are drained at real-time priority",
	       "real-time priority is refused, so busy tasks are slowed more; allow CAP_SYS_NICE");
	check_other_events();
	return can_trace ? 0 : STATUS_FAILURE;
}
