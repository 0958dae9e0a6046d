#include "live/rules.h"

#include "base/memory.h"
#include "plan/plan.h"

static uint8_t special_flags(const struct syscall *syscall)
{
	static const struct {
		const char *name;
		enum rule_flag flag;
	} specials[] = {
		{ "execve", RULE_EXEC }, { "execveat", RULE_EXEC },
		{ "clone", RULE_FORK },	 { "clone3", RULE_FORK },
		{ "fork", RULE_FORK },	 { "vfork", RULE_FORK },
		{ "ipc", RULE_IPC },	 { "socketcall", RULE_SOCKETCALL },
	};

	for (size_t i = 0; i < COUNT_OF(specials); i++)
		if (!strcmp(specials[i].name, syscall->name.text))
			return specials[i].flag;
	return 0;
}

static struct error *compile_rule(const struct syscall *syscall, bool is_selected,
				  struct plans *plans, struct rule *rule)
{
	*rule = (struct rule){ .flags = is_selected ? RULE_SELECTED : 0 };
	if (!syscall)
		return NULL;
	rule->flags |= special_flags(syscall) | (syscall->waits ? RULE_WAITS : 0);
	rule->argument_count = (uint8_t)syscall->parameters->count;
	return is_selected ? plans_add_syscall(plans, syscall, rule->plans) : NULL;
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

		TRY(compile_rule(syscall, selection_has(&config->selection, id, described), plans,
				 &rules[slot]));
		/* A return from a signal handler has forgotten its number. */
		if (rules[slot].flags & RULE_SELECTED && syscall &&
		    strstr(syscall->name.text, "sigreturn"))
			tables->is_watched[UNKNOWN_SLOT] = true;
	}
	for (int slot = 0; slot < SYSCALL_SLOTS; slot++)
		tables->is_watched[slot] |= is_watched(rules, slot);
	return NULL;
}

struct error *compile_rules(const struct live_config *config, struct tables *tables, struct op *ops)
{
	__attribute__((cleanup(plans_deinit))) struct plans plans;

	plans_init(&plans, &config->limits);
	TRY(abi_set_wait(config->abis));
	for (size_t index = 0; index < HOST_ABIS; index++)
		TRY(compile_abi(config, index, &plans, tables));

	memcpy(ops, plans.ops.bytes, plans.ops.size);
	return NULL;
}
