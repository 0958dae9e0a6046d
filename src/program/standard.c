#include "program/standard.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "abi/abi.h"
#include "base/memory.h"
#include "program/object.h"
#include "tracepoint/return_probes.h"
#include "tracepoint/tracefs.h"
#include "wire/control.h"

/* Ends `text` at the last separator, and returns what followed that, or "". */
static char *cut_last(char *text, char separator)
{
	char *found = strrchr(text, separator);

	if (!found)
		return text + strlen(text);
	*found = '\0';
	return found + 1;
}

/* An `id` of 0 fails, with errno as it is. */
static struct bpf_link *attach_by_id(const struct bpf_program *program, uint64_t id)
{
	struct perf_event_attr attributes = { PERF_TYPE_TRACEPOINT, sizeof(attributes), id };
	long fd = id ? syscall(SYS_perf_event_open, &attributes, -1, sched_getcpu(), -1,
			       PERF_FLAG_FD_CLOEXEC)
		     : -1;

	return fd < 0 ? NULL : bpf_program__attach_perf_event(program, (int)fd);
}

static struct bpf_link *attach_kprobe(const struct bpf_program *program, char *place,
				      bool is_return)
{
	LIBBPF_OPTS(bpf_kprobe_opts, options, .offset = strtoul(cut_last(place, '+'), NULL, 0));

	return is_return ? attach_by_id(program, return_probe_define(place, options.offset))
			 : bpf_program__attach_kprobe_opts(program, place, &options);
}

static struct bpf_link *attach_kprobes(const struct bpf_program *program, char *place,
				       bool is_return)
{
	LIBBPF_OPTS(bpf_kprobe_multi_opts, options, .retprobe = is_return);

	return bpf_program__attach_kprobe_multi_opts(program, place, &options);
}

static struct bpf_link *attach_ksyscall(const struct bpf_program *program, char *place,
					bool is_return)
{
	const char *prefix = host_abis[0] == ABI_X86_64	 ? "x64"
			     : host_abis[0] == ABI_ARM64 ? "arm64"
							 : "s390x";
	AUTO_FREE char *function = format_string("__%s_sys_%s", prefix, place);

	return attach_kprobe(program, function, is_return);
}

static struct bpf_link *attach_uprobe(const struct bpf_program *program, char *place,
				      bool is_return)
{
	char *function = cut_last(place, ':');
	size_t offset = strtoul(cut_last(function, '+'), NULL, 0);
	LIBBPF_OPTS(bpf_uprobe_opts, options, .func_name = function, .retprobe = is_return);

	return bpf_program__attach_uprobe_opts(program, -1, place, offset, &options);
}

static struct bpf_link *attach_usdt(const struct bpf_program *program, char *place,
				    bool is_return UNUSED)
{
	const char *name = cut_last(place, ':'), *provider = cut_last(place, ':');

	return bpf_program__attach_usdt(program, -1, place, provider, name, NULL);
}

/* libbpf's own function needs tracefs to be mounted. */
static struct bpf_link *attach_tracepoint(const struct bpf_program *program, char *place,
					  bool is_return UNUSED)
{
	const char *event = cut_last(place, '/');
	AUTO_FREE char *name = format_string("%s:%s", place, event);
	uint64_t id = 0;

	error_destroy(find_tracepoint(name, &id));
	errno = ENOENT;
	return attach_by_id(program, id);
}

static struct bpf_link *attach_raw(const struct bpf_program *program, char *place,
				   bool is_return UNUSED)
{
	return bpf_program__attach_raw_tracepoint(program, place);
}

static struct bpf_link *attach_typed(const struct bpf_program *program, char *place UNUSED,
				     bool is_return UNUSED)
{
	return bpf_program__attach_trace(program);
}

static const struct standard_section sections[] = {
	{ "kprobe", attach_kprobe },
	{ "kretprobe", attach_kprobe, STANDARD_RETURN | STANDARD_RETURN_PROBE },
	{ "kprobe.multi", attach_kprobes },
	{ "kretprobe.multi", attach_kprobes, STANDARD_RETURN },
	{ "ksyscall", attach_ksyscall },
	{ "kretsyscall", attach_ksyscall, STANDARD_RETURN | STANDARD_RETURN_PROBE },
	{ "uprobe", attach_uprobe, STANDARD_IN_USER },
	{ "uprobe.s", attach_uprobe, STANDARD_IN_USER | STANDARD_SLEEPS },
	{ "uretprobe", attach_uprobe, STANDARD_IN_USER | STANDARD_RETURN },
	{ "uretprobe.s", attach_uprobe, STANDARD_IN_USER | STANDARD_RETURN | STANDARD_SLEEPS },
	{ "usdt", attach_usdt, STANDARD_IN_USER },
	{ "tp", attach_tracepoint },
	{ "tracepoint", attach_tracepoint },
	{ "raw_tp", attach_raw },
	{ "raw_tracepoint", attach_raw },
	{ "tp_btf", attach_typed },
	{ "fentry", attach_typed },
	{ "fentry.s", attach_typed, STANDARD_SLEEPS },
	{ "fexit", attach_typed },
	{ "fexit.s", attach_typed, STANDARD_SLEEPS },
};

const struct standard_section *standard_section_for(const char *section)
{
	size_t length = strcspn(section, "/");

	for (size_t i = 0; section[length] && i < COUNT_OF(sections); i++)
		if (strlen(sections[i].name) == length &&
		    !memcmp(sections[i].name, section, length))
			return &sections[i];
	return NULL;
}

static const char *place_of(const struct bpf_program *program)
{
	return strchr(bpf_program__section_name(program), '/') + 1;
}

struct error *standard_configure(const struct standard_section *standard,
				 struct bpf_program *program, bool has_uprobe_multi)
{
	/* From 1.3 on, libbpf attaches these in that way wherever it can. */
	if (standard->attach == attach_usdt && has_uprobe_multi &&
	    (libbpf_major_version() > 1 || libbpf_minor_version() >= 3))
		bpf_program__set_expected_attach_type(program, (int)ATTACH_UPROBE_MULTI);
	if (standard->attach == attach_typed &&
	    bpf_program__set_attach_target(program, 0, place_of(program)))
		return failure("the kernel's BTF has no '%s'; check the name", place_of(program));
	return NULL;
}

struct error *standard_attach(const struct standard_section *standard,
			      const struct bpf_program *program, struct bpf_link **link)
{
	AUTO_FREE char *place = format_string("%s", place_of(program));

	*link = standard->attach(program, place, standard->flags & STANDARD_RETURN);
	return *link ? NULL
		     : failure("cannot attach to '%s': %s; check that it exists (details: -v)",
			       place_of(program), libbpf_complaint());
}
