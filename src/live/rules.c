#include "live/rules.h"

#include "base/memory.h"
#include "live/points.h"

static uint8_t special_flags(const struct syscall *syscall)
{
	static const struct {
		const char *name;
		enum rule_flag flag;
	} specials[] = {
		{ "execve", RULE_EXEC },
		{ "execveat", RULE_EXEC },
		{ "clone", RULE_FORK },
		{ "clone3", RULE_FORK },
		{ "fork", RULE_FORK },
		{ "vfork", RULE_FORK },
		{ "ipc", RULE_IPC },
		{ "socketcall", RULE_SOCKETCALL },
		{ "rt_sigreturn", RULE_STACK },
	};

	for (size_t i = 0; i < COUNT_OF(specials); i++)
		if (!strcmp(specials[i].name, syscall->name.text))
			return specials[i].flag;
	return 0;
}

/* `plans` is NULL if no memory is captured. */
static struct error *compile_rule(const struct syscall *syscall, bool is_selected,
				  struct plans *plans, struct rule *rule)
{
	*rule = (struct rule){ .flags = is_selected ? RULE_SELECTED : 0 };
	if (!syscall)
		return NULL;
	rule->flags |= special_flags(syscall) | (syscall->waits ? RULE_WAITS : 0);
	rule->argument_count = (uint8_t)syscall->parameters->count;
	return is_selected && plans ? plans_add_syscall(plans, syscall, rule->plans) : NULL;
}

static bool selects_any(const struct rule *rules, int first_slot)
{
	for (int slot = first_slot; slot < first_slot + SUBCALL_NUMBERS; slot++)
		if (rules[slot].flags & RULE_SELECTED)
			return true;
	return false;
}

/* An exec is always watched: it starts a command's trace, and its exit has another's number. */
static bool is_watched(const struct rule *rules, int slot)
{
	uint8_t flags = rules[slot].flags;

	return flags & (RULE_SELECTED | RULE_EXEC) ||
	       (flags & RULE_SOCKETCALL && selects_any(rules, SOCKETCALL_BASE)) ||
	       (flags & RULE_IPC && selects_any(rules, IPC_BASE));
}

static struct error *compile_abi(const struct live_config *config, size_t index,
				 struct plans *plans, struct tables *tables)
{
	bool is_foreign = index >= host_abi_count;
	enum abi_id id = host_abis[is_foreign ? 0 : index];
	const struct abi *abi = config->abis->abis[id];
	struct rule *rules = tables->rules[index];

	for (int slot = 0; slot < SYSCALL_SLOTS; slot++) {
		int described = is_foreign ? UNKNOWN_SLOT : slot;
		const struct syscall *syscall = abi->syscalls[described];

		TRY(compile_rule(syscall, selection_has(&config->selection, id, described),
				 config->counts_in_kernel ? NULL : plans, &rules[slot]));
		/* A return from a signal handler has forgotten its number. */
		if (rules[slot].flags & RULE_SELECTED && syscall &&
		    strstr(syscall->name.text, "sigreturn"))
			tables->is_watched[UNKNOWN_SLOT] = true;
	}
	for (int slot = 0; slot < SYSCALL_SLOTS; slot++)
		tables->is_watched[slot] |= is_watched(rules, slot);
	return NULL;
}

static struct error *compile_sites(struct rulebook *rulebook)
{
	const struct buffer *sites = &rulebook->config->sites;

	for (uint32_t index = 0; index < BUFFER_COUNT(sites, struct site); index++) {
		const struct site *site = &BUFFER_ELEMENTS(sites, struct site)[index];
		uint16_t first_op;

		TRY(plans_add_site(&rulebook->plans, site, &first_op));

		struct point_hook hook = { site, -1, point_cookie(index, first_op) };
		BUFFER_PUSH(&rulebook->point_hooks, hook);
	}
	return NULL;
}

static void *compile_abis(void *argument)
{
	struct rulebook *rulebook = argument;

	TRY(abi_set_wait(rulebook->config->abis));
	for (size_t index = 0; index < HOST_ABIS; index++)
		TRY(compile_abi(rulebook->config, index, &rulebook->plans, &rulebook->tables));
	return compile_sites(rulebook);
}

struct error *rulebook_start(struct rulebook *rulebook, const struct live_config *config,
			     const struct drainers *drainers)
{
	const struct buffer *cpus = &config->targets.cpus;
	struct tables *tables = &rulebook->tables;

	*rulebook = (struct rulebook){ config };
	/* A CPU that comes online later shares a ring. */
	for (uint32_t cpu = 0; cpu < MAX_CPUS; cpu++)
		tables->ring_of_cpu[cpu] = (uint16_t)(cpu % drainers->count);
	for (uint32_t index = 0; index < drainers->count; index++)
		tables->ring_of_cpu[drainers->each[index].cpu] = (uint16_t)index;
	for (size_t i = 0; i < BUFFER_COUNT(cpus, uint32_t); i++)
		tables->is_cpu_selected[BUFFER_ELEMENTS(cpus, uint32_t)[i]] = true;
	plans_init(&rulebook->plans, &config->limits);
	return thread_start(&rulebook->thread, "calltap-build", compile_abis, rulebook);
}

struct error *rulebook_finish(struct rulebook *rulebook, struct tables *tables, struct op *ops)
{
	TRY(thread_join(&rulebook->thread));
	*tables = rulebook->tables;
	memcpy(ops, rulebook->plans.ops.bytes, rulebook->plans.ops.size);
	return NULL;
}

void rulebook_deinit(struct rulebook *rulebook)
{
	error_destroy(thread_join(&rulebook->thread));
	plans_deinit(&rulebook->plans);
}

void fill_prefilter(const struct live_config *config, struct prefilter *prefilter)
{
	uint16_t used = 0;

	for (size_t index = 0; index < host_abi_count; index++) {
		const struct abi *abi = config->abis->abis[host_abis[index]];

		for (int slot = 0; slot < SYSCALL_SLOTS; slot++)
			prefilter_add(prefilter, &used, config->filter.condition, abi,
				      abi->syscalls[slot] ?: abi->unknown,
				      prefilter->first_tests[index][slot]);
	}
}
