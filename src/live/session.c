#include "live/session.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "live/carriers.h"
#include "live/holder.h"
#include "live/killer.h"
#include "live/programs.h"
#include "live/writer.h"
#include "program/standard.h"
#include "tracepoint/return_probes.h"

enum {
	TICK_MS = 50,
	SKIP_CHECK_MS = 1000,
	SIGNAL_GRACE_MS = 20,
	SIGNAL_MEMORY_MS = 200
};

struct session {
	const struct live_config *config;
	struct command *command;
	struct drainers drainers;
	struct hooks hooks;
	struct holder holder;
	struct writer writer;
	int signals;
	bool is_capturing;
	uint64_t enabling_time;
	uint64_t next_skip_check;
	uint64_t skips;
};

/* Threads inherit the mask, so this comes before any of them. */
static struct error *take_over_signals(struct session *session)
{
	struct sigaction hangup;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGQUIT);
	sigaddset(&set, SIGTERM);
	/* nohup means it. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN)
		sigaddset(&set, SIGHUP);
	session->signals = signalfd(-1, &set, SFD_CLOEXEC);
	if (session->signals < 0)
		return failure("cannot create a signalfd: %m; check `ulimit -n`");

	/* A closed pipe and a file's size limit are errors to report. */
	sigaddset(&set, SIGPIPE);
	sigaddset(&set, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &set, NULL);
	/* If it were ignored, the command's status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
	return NULL;
}

static struct error *enable(struct session *session)
{
	session->enabling_time = 0;
	__atomic_store_n(&session->hooks.control->is_enabled, true, __ATOMIC_RELEASE);
	return hooks_visit_tasks(&session->hooks);
}

/* As late as can be, so that a shell has finished starting the rest of its pipeline. */
static struct error *exclude_carriers(const struct session *session)
{
	__attribute__((cleanup(carriers_deinit))) struct carriers carriers;

	carriers_init(&carriers, session->writer.printer->destination->fd);
	TRY(hooks_list(&session->hooks, &carriers.all, LISTED_EXCLUDED));
	return hooks_list(&session->hooks, &carriers.filters, LISTED_EXCLUDED_TREE);
}

static struct error *make_room_for_returns(const struct session *session)
{
	AUTO_BUFFER struct buffer own = { 0 };
	size_t count = 0;

	BUFFER_FOR_EACH (const struct site, site, &session->config->sites)
		count += site->kind == SITE_KERNEL_RETURN;
	FOR_EACH_PROGRAM (program, &session->config->programs)
		FOR_EACH_HOOK (hook, program)
			count += hook->standard && hook->standard->flags & STANDARD_RETURN_PROBE;
	if (!count)
		return NULL;
	TRY(return_probes_begin(count));

	uint32_t remover = (uint32_t)return_probes_remover();
	BUFFER_PUSH(&own, remover);
	return hooks_list(&session->hooks, &own, LISTED_EXCLUDED);
}

static struct error *begin_output(const struct session *session)
{
	struct trace_info info = { .native_abi = host_abis[0],
				   .start_time = hooks_now(&session->hooks),
				   .start_wall_time = clock_ns(CLOCK_REALTIME) };

	uname(&info.system);
	return printer_begin(session->writer.printer, &info);
}

static struct error *start_capture(struct session *session)
{
	const struct live_config *config = session->config;
	rlim_t most_files = session->command->file_limit.rlim_max;

	/* Each CPU takes two. */
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ most_files, most_files });
	TRY(take_over_signals(session));
	TRY(drainers_start(&session->drainers, config));
	TRY(hooks_load(&session->hooks, config, &session->drainers));
	TRY(drainers_wait_until_ready(&session->drainers));
	if (config->targets.is_system_wide)
		TRY(exclude_carriers(session));
	if (config->kills_on_exit)
		TRY(killer_start(&session->hooks));
	TRY(make_room_for_returns(session));
	TRY(programs_start(&session->hooks, config));
	TRY(hooks_attach(&session->hooks, &config->targets));
	if (config->holds) {
		spool_report_to(session->drainers.spool, &session->hooks.control->is_holding);
		TRY(holder_start(&session->holder, &session->drainers,
				 hooks_hold_requests(&session->hooks)));
	}
	TRY(begin_output(session));
	TRY(writer_start(&session->writer, config, &session->hooks, &session->drainers));
	session->is_capturing = true;
	/* All starts are then known before any call shows. */
	if (config->mimics_ptrace)
		TRY(hooks_visit_tasks(&session->hooks));
	if (!config->delay_ns)
		return enable(session);
	session->enabling_time = monotonic_ns() + config->delay_ns;
	return hooks_visit_tasks(&session->hooks);
}

/* They are reported like the first ring's own losses. */
static void count_skips(struct session *session)
{
	struct losses skips = hooks_count_skips(&session->hooks);
	struct gauge *gauge = session->drainers.gauges;

	skips.events += programs_count_skips(session->config);
	session->skips += skips.events + skips.notices;
	__atomic_add_fetch(&gauge->losses.events, skips.events, __ATOMIC_RELAXED);
	__atomic_add_fetch(&gauge->losses.notices, skips.notices, __ATOMIC_RELAXED);
	session->next_skip_check = monotonic_ns() + SKIP_CHECK_MS * NS_PER_MS;
}

static void stop_capture(struct session *session)
{
	if (!session->is_capturing)
		return;
	session->is_capturing = false;
	__atomic_store_n(&session->hooks.control->is_enabled, false, __ATOMIC_RELEASE);
	count_skips(session);
	hooks_detach(&session->hooks);
	programs_detach(session->config);
	holder_stop(&session->holder);
	latch_set(session->writer.finish);
}

/* A terminal's signal, and one sent to the process group, reach the command by themselves. */
static bool command_got_it_too(const struct session *session, const struct signalfd_siginfo *signal)
{
	if (signal->ssi_code == SI_KERNEL && signal->ssi_signo != SIGHUP &&
	    getpgid(session->command->pid) == getpgrp())
		return true;
	poll(NULL, 0, SIGNAL_GRACE_MS);

	const __u64 *sent = &session->hooks.control->command_signalled[signal->ssi_signo];
	return hooks_now(&session->hooks) - __atomic_load_n(sent, __ATOMIC_RELAXED) <
	       SIGNAL_MEMORY_MS * NS_PER_MS;
}

static void handle_signal(struct session *session)
{
	struct signalfd_siginfo signal;

	if (read(session->signals, &signal, sizeof(signal)) < 0)
		return;
	if (session->command->pid) {
		if (!command_got_it_too(session, &signal))
			kill(session->command->pid, (int)signal.ssi_signo);
	} else if (session->is_capturing) {
		/* As a wait status, a bare number means death by that signal. */
		if (session->config->mimics_ptrace && !session->command->arguments)
			session->command->wait_status = (int)signal.ssi_signo;
		stop_capture(session);
	} else {
		/* The reader has stalled, and the user will not wait for it. */
		say("interrupted: the rest of the trace is not written");
		_exit(128 + (int)signal.ssi_signo);
	}
}

static bool have_targets_ended(const struct session *session)
{
	enum scope scope =
		session->config->mimics_ptrace ? SCOPE_COMMAND : session->hooks.settings.scope;

	/* With other targets, a command only says for how long to trace. */
	if (session->command->arguments && (session->command->pid || scope != SCOPE_COMMAND))
		return !session->command->pid;
	return scope != SCOPE_ALL &&
	       __atomic_load_n(&session->hooks.control->live_tasks, __ATOMIC_ACQUIRE) <= 0;
}

static void tend_capture(struct session *session)
{
	uint64_t now = monotonic_ns();
	struct error *error = NULL;

	if (session->enabling_time && now >= session->enabling_time)
		error = enable(session);
	if (error)
		error_report(error);
	if (now >= session->next_skip_check)
		count_skips(session);
	if (have_targets_ended(session))
		stop_capture(session);
}

static int next_timeout(const struct session *session)
{
	uint64_t now = monotonic_ns(), due = session->enabling_time;

	if (!session->is_capturing)
		return -1;
	if (due && due < now + TICK_MS * NS_PER_MS)
		return due > now ? (int)((due - now) / NS_PER_MS) + 1 : 0;
	return TICK_MS;
}

static void report_losses(const struct session *session)
{
	const struct timeline_losses *losses = timeline_losses(session->writer.timeline);
	uint64_t missed_tasks = session->hooks.control->missed_tasks;
	const char *advice =
		session->skips >= losses->records.events + losses->records.notices && session->skips
			? "the kernel skipped their hooks, as it does inside another hook, so "
			  "trace less at once"
			: "select less with -e, or give more room with -m or --spool-size";

	if (losses->records.events || losses->records.notices || losses->results)
		say("lost %" PRIu64 " events, %" PRIu64
		    " signal or exit notices and the results of "
		    "%" PRIu64 " calls; %s",
		    (uint64_t)losses->records.events, (uint64_t)losses->records.notices,
		    losses->results, advice);
	if (missed_tasks)
		say("%" PRIu64 " tasks were not traced: the kernel had no memory for them",
		    missed_tasks);
}

/* Returns the error that ended the trace, unless a command has the last word. */
static struct error *end_trace(struct session *session)
{
	struct error *error;

	stop_capture(session);
	writer_join(&session->writer);
	report_losses(session);
	error = session->writer.error;
	session->writer.error = NULL;
	if (!error || !session->command->arguments)
		return error;
	error_report(error);
	return NULL;
}

static struct error *supervise(struct session *session)
{
	struct error *error = NULL;

	while (session->command->pid || session->writer.thread.is_running) {
		struct pollfd fds[] = {
			{ session->signals, POLLIN, 0 },
			{ session->command->pidfd, POLLIN, 0 },
			{ session->writer.thread.is_running ? session->writer.done : -1, POLLIN,
			  0 },
		};

		poll(fds, COUNT_OF(fds), next_timeout(session));
		/* First, so that the signal that ended the command is not taken for a second one.
		 */
		if (fds[0].revents)
			handle_signal(session);
		else if (fds[1].revents)
			command_reap(session->command);
		else if (fds[2].revents)
			error = end_trace(session);
		if (session->is_capturing)
			tend_capture(session);
	}
	return error;
}

struct error *trace_live(const struct live_config *config, struct command *command,
			 struct printer *printer)
{
	struct session session = {
		.config = config,
		.command = command,
		.writer.printer = printer,
		.signals = -1,
	};
	struct error *error = start_capture(&session);

	/* It came too early to reach the command. */
	if (!error && command->arguments && latch_wait(session.signals, 0))
		error = failure("interrupted before the command started");
	if (!error && command->arguments)
		error = command_start(command);
	if (!error)
		error = supervise(&session);

	stop_capture(&session);
	writer_deinit(&session.writer);
	holder_stop(&session.holder);
	drainers_deinit(&session.drainers);
	programs_detach(config);
	hooks_deinit(&session.hooks);
	return_probes_end();
	close_indirect(&session.signals);
	return error;
}
