/* Whom to trace. */
#include "cli/option_groups.h"
#include "cli/values.h"
#include "live/cpus.h"
#include "live/targets.h"

#include "base/memory.h"

static struct error *add_pids(struct options *options, const char *value)
{
	return parse_ids("-p", value, &options->live.targets.pids);
}

static struct error *add_tids(struct options *options, const char *value)
{
	return parse_ids("-t", value, &options->live.targets.tids);
}

static struct error *set_user(struct options *options, const char *value)
{
	return targets_set_user(&options->live.targets, value);
}

static struct error *set_cgroup(struct options *options, const char *value)
{
	return targets_set_cgroup(&options->live.targets, value);
}

static struct error *add_cpus(struct options *options, const char *value)
{
	if (!parse_cpu_list(value, &options->live.targets.cpus))
		return usage_error("-C takes CPUs such as 0,2-5, not '%s'", value);
	return NULL;
}

static struct error *exclude_pids(struct options *options, const char *value)
{
	return parse_ids("--filter-pids", value, &options->live.targets.excluded_pids);
}

static struct error *stop_inheriting(struct options *options, const char *value UNUSED)
{
	options->live.targets.inherits = false;
	return NULL;
}

static struct error *set_run_as(struct options *options, const char *value)
{
	options->run_as = value;
	return NULL;
}

static const struct option_spec specs[] = {
	{ 'p', "pid", "PID,...", "running processes, and what they start", add_pids },
	{ 't', "tid", "TID,...", "single threads", add_tids },
	{ 'a', "all-cpus", NULL, "the whole system", SETS(live.targets.is_system_wide) },
	{ 'u', "uid", "USER", "one user's processes", set_user },
	{ 'G', "cgroup", "CGROUP", "a cgroup and those below it: a container or a unit",
	  set_cgroup },
	{ 'C', "cpu", "CPUS", "what happens on these CPUs, such as 0,2-5", add_cpus },
	{ 0, "filter-pids", "PID,...", "leave these processes out", exclude_pids },
	{ 0, "no-inherit", NULL, "do not follow child processes", stop_inheriting },
	{ 0, "run-as", "USER", "run the command as this user", set_run_as },
	{ 0 },
};

static void set_defaults(struct options *options)
{
	options->live.targets.inherits = true;
}

static struct error *settle(struct options *options)
{
	struct targets *targets = &options->live.targets;
	bool is_listed = targets_are_listed(targets);

	if (targets->is_system_wide && is_listed)
		return usage_error("-a traces every process, so leave out either it or -p and -t");
	if (options->run_as && !options->command)
		return usage_error(
			"--run-as needs a command to run; to trace a user's processes, use -u");
	targets->is_system_wide |= !is_listed && (!options->command || targets->has_uid ||
						  targets->cgroup_id || targets->cpus.size);
	return NULL;
}

static void deinit(struct options *options)
{
	targets_deinit(&options->live.targets);
}

const struct option_group target_options = { "Targets", specs, set_defaults, settle, deinit };
