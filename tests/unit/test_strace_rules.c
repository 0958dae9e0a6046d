/* The rules of strace's format: their mistakes, and whether the built-in ones apply to anything. */
#include "strace/rules.h"
#include "unit.h"

static struct strace_rules rules;

static void check_mistake(const char *text, const char *message)
{
	const struct description_file files[] = { { "a.fmt", text }, { NULL, NULL } };

	assert_fails(strace_rules_init(&rules, files), message);
	strace_rules_deinit(&rules);
}

TEST(mistakes_are_reported_with_their_line)
{
	check_mistake("stat", "a.fmt:1: expected '=', '->', 'as', 'hidden' or 'names'");
	check_mistake("# one\n\na.b hidden now\n",
		      "a.fmt:3: expected '=', '->', 'as', 'hidden' or 'names'");
	check_mistake("a = {$b,\n\t$c}\nd, a = $.\n", "a.fmt:3: a key has two rules");
	check_mistake("a = $b\nc = $d\\\n\t$e:fancy\n", "a.fmt:2: unknown style");
	check_mistake("a = $($b$|$c", "a.fmt:1: expected '$)'");
	check_mistake("a = $b$)", "a.fmt:1: no '$(' is open here");
	check_mistake("a = $@b", "a.fmt:1: expected '(', a template and '$)'");
	check_mistake("a = 5$", "a.fmt:1: expected a name");
	check_mistake("a = ", "a.fmt:1: expected a template");
}

static void strike_out(const char *first, const char *separator, const char *second)
{
	AUTO_FREE char *key = format_string("%s%s%s", first, separator, second);
	struct strace_rule *rule;

	HASH_FIND_STR(rules.by_key, key, rule);
	if (rule)
		HASH_DEL(rules.by_key, rule);
}

/* Takes out the rules for a type, and for all that is in it. */
static void strike_out_type(const struct type *type, const struct name *owner)
{
	if (type->name && type->kind != TYPE_SWITCH)
		strike_out(type->name->text, "", "");
	if (type->name && type->kind == TYPE_STRUCT)
		owner = type->name;
	if (type->inner)
		strike_out_type(type->inner, owner);
	for (uint32_t i = 0; i < type->count; i++) {
		if (type->kind != TYPE_STRUCT) {
			if (!i || type->cases[i].type != type->cases[i - 1].type)
				strike_out_type(type->cases[i].type, owner);
			continue;
		}
		if (owner && type->fields[i].name)
			strike_out(owner->text, ".", type->fields[i].name->text);
		strike_out_type(type->fields[i].type, owner);
	}
}

static void strike_out_call(const struct syscall *syscall)
{
	strike_out(syscall->name.text, "", "()");
	strike_out(syscall->name.text, "", "->");
	strike_out(syscall->name.text, " ", "names");
	strike_out_type(syscall->parameters, &syscall->name);
	strike_out_type(syscall->result, &syscall->name);
}

TEST(every_builtin_key_names_something)
{
	assert_ok(strace_rules_init(&rules, builtin_strace_rules));
	for (enum abi_id id = 0; id < ABI_COUNT; id++) {
		struct abi *abi;

		assert_ok(abi_create(id, builtin_descriptions, &abi));
		strike_out_type(abi->siginfo, NULL);
		strike_out_call(abi->unknown);
		for (int slot = 0; slot < SYSCALL_SLOTS; slot++)
			if (abi->syscalls[slot])
				strike_out_call(abi->syscalls[slot]);
		abi_destroy(abi);
	}
	for (const struct strace_rule *rule = rules.by_key; rule; rule = rule->hh.next)
		print_error("no value has the key '%s'\n", rule->key);
	assert_null(rules.by_key);
	strace_rules_deinit(&rules);
}

RUN_TESTS(cmocka_unit_test(mistakes_are_reported_with_their_line),
	  cmocka_unit_test(every_builtin_key_names_something))
