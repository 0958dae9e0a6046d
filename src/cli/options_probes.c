/* Probes, and the files that they are in. */
#include "cli/option_groups.h"

static struct error *add_probe(struct options *options, const char *value)
{
	struct typed_probe probe = { options->probes.target, value };

	BUFFER_PUSH(&options->probes.typed, probe);
	return NULL;
}

struct error *set_probed_binary(struct options *options, const char *value)
{
	options->probes.target.binary = strcmp(value, "kernel") != 0 ? value : NULL;
	return NULL;
}

struct error *set_vmlinux(struct options *options, const char *value)
{
	options->probes.prober.vmlinux = value;
	return NULL;
}

static const struct option_spec specs[] = {
	{ 0, "probe", "SPEC", "a function or line, and what to show: 'handle:12 *req n'",
	  add_probe },
	{ 'x', "exec", "BINARY", "the program or library of the probes after it, or 'kernel'",
	  set_probed_binary },
	{ 'k', "vmlinux", "FILE", "the kernel with its debug information", set_vmlinux },
	{ 0 },
};

static struct error *resolve_probes(struct options *options)
{
	struct probe_options *probes = &options->probes;
	const struct targets *targets = &options->live.targets;
	const struct buffer *ids = targets->pids.size ? &targets->pids : &targets->tids;
	const char *last_binary = NULL;

	BUFFER_FOR_EACH (const struct typed_probe, probe, &probes->typed)
		last_binary = probe->target.binary;
	if (probes->target.binary != last_binary && probes->target.binary)
		return usage_error("no --probe follows -x %s, which applies to those after it",
				   probes->target.binary);
	probes->prober.abis = options->live.abis;
	probes->prober.process = ids->size ? (pid_t)*BUFFER_ELEMENTS(ids, uint32_t) : 0;
	BUFFER_FOR_EACH (const struct typed_probe, probe, &probes->typed)
		TRY(probe_resolve(&probes->prober, &probe->target, probe->spec,
				  &options->live.sites));
	return NULL;
}

static void deinit(struct options *options)
{
	buffer_deinit(&options->probes.typed);
	prober_deinit(&options->probes.prober);
}

const struct option_group probe_options = { "Probes", specs, NULL, resolve_probes, deinit };
