#include "live/points.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "abi/abi.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/thread.h"
#include "live/cpus.h"
#include "tracepoint/return_probes.h"

struct point_link {
	int fd;
	bool is_kprobe;
};

static const char *explain_refusal(const struct site *site)
{
	enum {
		KERNEL_ENOTSUPP = 524
	};

	if (errno == EILSEQ)
		return "that offset is inside an instruction";
	if (errno == KERNEL_ENOTSUPP || errno == EOPNOTSUPP || errno == ENOEXEC)
		return "the kernel cannot probe that kind of instruction";
	/* Only x86-64 tells these apart. */
	if (errno == EINVAL && site->kind == SITE_KERNEL && site->target && site->offset &&
	    host_abis[0] != ABI_X86_64)
		return "that offset is inside an instruction, or the kernel forbids probes there";
	if (errno == EINVAL && (site->kind <= SITE_KERNEL_RETURN || site->kind == SITE_BREAKPOINT))
		return "the kernel forbids probes there, as in all that is notrace or NOKPROBE";
	return strerror(errno);
}

static struct error *keep_link(struct point_links *links, const struct site *site, int fd)
{
	struct point_link link = { fd, site->kind == SITE_KERNEL };
	const char *name = site->point.name.text;

	if (fd >= 0) {
		BUFFER_PUSH(&links->each, link);
		return NULL;
	}
	if (errno == EACCES || errno == EPERM)
		return failure("cannot attach %s: %m; that needs root, or CAP_SYS_ADMIN", name);
	if (errno == EMFILE)
		return failure("cannot attach %s: %m; name fewer events, or raise `ulimit -Hn`",
			       name);
	if (site->kind == SITE_BREAKPOINT && errno == ENOSPC)
		return failure("cannot attach %s: it is in a notrace function, and the debug "
			       "registers that such probes need are all in use; name fewer",
			       name);
	if (site->kind >= SITE_TRACEPOINT && site->kind != SITE_BREAKPOINT)
		return failure("cannot attach %s: %m; leave it out", name);
	if (!site->is_optional)
		return failure("cannot attach %s: %s; try another function or line", name,
			       explain_refusal(site));
	say("leaving out %s: %s", name, explain_refusal(site));
	return NULL;
}

static struct error *describe_probe(const struct site *site, struct perf_event_attr *attributes)
{
	const char *kind = site->kind <= SITE_KERNEL_RETURN ? "kprobe" : "uprobe";
	AUTO_FREE char *type = read_file("/sys/bus/event_source/devices/%s/type", kind);

	if (!type)
		return failure("cannot attach %s: this kernel has no %ss; boot one with "
			       "CONFIG_%cPROBE_EVENTS=y",
			       site->point.name.text, kind, kind[0] == 'k' ? 'K' : 'U');
	attributes->type = (uint32_t)strtoul(type, NULL, 10);
	attributes->config = site->semaphore << 32 | (site->kind == SITE_USER_RETURN);
	attributes->config1 = (uintptr_t)site->target;
	attributes->config2 = site->offset;
	return NULL;
}

static struct error *attach_event(struct point_links *links, const struct point_hook *hook,
				  const struct perf_event_attr *attributes, int cpu)
{
	LIBBPF_OPTS(bpf_link_create_opts, options, .perf_event.bpf_cookie = hook->cookie);
	/* The link keeps the event open. */
	AUTO_CLOSE int event =
		(int)syscall(SYS_perf_event_open, attributes, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);

	return keep_link(
		links, hook->site,
		event < 0 ? -1 : bpf_link_create(hook->program, event, BPF_PERF_EVENT, &options));
}

static struct error *attach_on_each_cpu(struct point_links *links, const struct point_hook *hook)
{
	struct perf_event_attr attributes = { PERF_TYPE_SOFTWARE, sizeof(attributes),
					      hook->site->offset, .sample_period = 1 };
	AUTO_BUFFER struct buffer cpus = { 0 };

	if (hook->site->kind == SITE_BREAKPOINT)
		attributes = (struct perf_event_attr){ PERF_TYPE_BREAKPOINT,
						       sizeof(attributes),
						       .sample_period = 1,
						       .bp_type = HW_BREAKPOINT_X,
						       .bp_addr = hook->site->offset,
						       .bp_len = sizeof(long) };
	TRY(read_online_cpus(&cpus));
	for (size_t i = 0; i < BUFFER_COUNT(&cpus, int); i++)
		TRY(attach_event(links, hook, &attributes, BUFFER_ELEMENTS(&cpus, int)[i]));
	return NULL;
}

/* Its program runs on every CPU, whichever one the event is opened on. */
static struct error *attach_one(struct point_links *links, const struct point_hook *hook)
{
	struct perf_event_attr attributes = { PERF_TYPE_TRACEPOINT, sizeof(attributes),
					      hook->site->offset };

	if (hook->site->kind == SITE_FAULT || hook->site->kind == SITE_BREAKPOINT)
		return attach_on_each_cpu(links, hook);
	if (hook->site->kind != SITE_TRACEPOINT)
		TRY(describe_probe(hook->site, &attributes));
	if (hook->site->kind == SITE_KERNEL_RETURN) {
		attributes = (struct perf_event_attr){ PERF_TYPE_TRACEPOINT, sizeof(attributes),
						       return_probe_define(hook->site->target,
									   hook->site->offset) };
		if (!attributes.config)
			return keep_link(links, hook->site, -1);
	}
	return attach_event(links, hook, &attributes, sched_getcpu());
}

/* One link for many uprobes, which also detach with one wait. */
static struct error *attach_many(struct point_links *links, const struct point_hook *hooks,
				 size_t count)
{
	AUTO_FREE uint64_t *offsets = allocate(3 * count * sizeof(*offsets));
	uint64_t *semaphores = offsets + count, *cookies = semaphores + count;
	struct {
		uint32_t program, target, attach_type, link_flags;
		uint64_t path, offsets, semaphores, cookies;
		uint32_t count, is_return;
	} request = { (uint32_t)hooks->program,
		      0,
		      ATTACH_UPROBE_MULTI,
		      0,
		      (uintptr_t)hooks->site->target,
		      (uintptr_t)offsets,
		      (uintptr_t)semaphores,
		      (uintptr_t)cookies,
		      (uint32_t)count,
		      hooks->site->kind == SITE_USER_RETURN };

	/* At one address, the uprobe that is attached last runs first. */
	for (size_t i = 0; i < count; i++) {
		const struct point_hook *hook = &hooks[count - 1 - i];

		offsets[i] = hook->site->offset;
		semaphores[i] = hook->site->semaphore;
		cookies[i] = hook->cookie;
	}

	int fd = (int)syscall(SYS_bpf, BPF_LINK_CREATE, &request, sizeof(request));
	if (fd >= 0 || count == 1)
		return keep_link(links, hooks->site, fd);
	/* The kernel does not say which one it refused. */
	TRY(attach_many(links, hooks + count / 2, count - count / 2));
	return attach_many(links, hooks, count / 2);
}

/*
 * The kernel looks at a probed instruction only once some process has mapped it, and says nothing
 * if it then refuses. So calltap maps the file itself while it attaches.
 */
static struct error *attach_in_file(struct point_links *links, const struct point_hook *hooks,
				    size_t count, bool has_uprobe_multi)
{
	AUTO_CLOSE int file = open(hooks->site->target, O_RDONLY | O_CLOEXEC);
	size_t size = (size_t)lseek(file, 0, SEEK_END);
	void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
	struct error *error = has_uprobe_multi ? attach_many(links, hooks, count) : NULL;

	for (size_t i = count; !has_uprobe_multi && !error && i-- > 0;)
		error = attach_one(links, &hooks[i]);
	munmap(mapping, size);
	return error;
}

static int compare_links(const struct point_hook *a, const struct point_hook *b)
{
	return (int)a->site->kind - (int)b->site->kind ?: a->program - b->program ?: strcmp(a->site->target ?: "", b->site->target ?: "");
}

static int compare_hooks(const void *left, const void *right)
{
	const struct point_hook *a = left, *b = right;

	return compare_links(a, b) ?: (a->site > b->site) - (a->site < b->site);
}

struct error *points_attach(struct point_links *links, struct point_hook *hooks, size_t count,
			    bool has_uprobe_multi)
{
	qsort(hooks, count, sizeof(*hooks), compare_hooks);
	for (size_t first = 0, end; first < count; first = end) {
		enum site_kind kind = hooks[first].site->kind;

		end = first + 1;
		if (kind == SITE_USER || kind == SITE_USER_RETURN) {
			while (end < count && !compare_links(&hooks[first], &hooks[end]))
				end++;
			TRY(attach_in_file(links, hooks + first, end - first, has_uprobe_multi));
		} else if (kind != SITE_NONE) {
			TRY(attach_one(links, &hooks[first]));
		}
	}
	return NULL;
}

uint64_t points_count_misses(struct point_links *links)
{
	uint64_t before = links->counted_misses, total = return_probes_count_misses();

	for (size_t i = 0; i < BUFFER_COUNT(&links->each, struct point_link); i++) {
		const struct point_link *link =
			&BUFFER_ELEMENTS(&links->each, struct point_link)[i];
		/* A kprobe's struct bpf_link_info, which has this from Linux 6.7 on. */
		struct {
			uint64_t other[6], missed;
		} info = { 0 };

		if (link->is_kprobe)
			bpf_obj_get_info_by_fd(link->fd, &info, &(uint32_t){ sizeof(info) });
		total += info.missed;
	}
	links->counted_misses = MAX(total, before);
	return links->counted_misses - before;
}

static void close_link(void *links, size_t index)
{
	close(((const struct point_link *)links)[index].fd);
}

/* Closing each waits for RCU, and such waits can overlap. */
void points_detach(struct point_links *links)
{
	enum {
		MOST_WAITERS = 64
	};

	run_side_by_side(close_link, links->each.bytes,
			 BUFFER_COUNT(&links->each, struct point_link), MOST_WAITERS);
	buffer_deinit(&links->each);
}
