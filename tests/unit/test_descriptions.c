/* Properties of the built-in descriptions, on every ABI. */
#include <ctype.h>
#include <linux/netlink.h>
#include <sys/socket.h>

#include "decode/decoder.h"
#include "random_calls.h"
#include "strace/options.h"
#include "unit.h"

struct names_in_reach {
	const struct names_in_reach *outer;
	const struct type *fields;
};

static void check_names(const struct expression *expression, const struct names_in_reach *reach)
{
	if (!expression)
		return;
	check_names(expression->left, reach);
	check_names(expression->right, reach);
	if (!expression->name)
		return;
	while (reach && !type_field(reach->fields, expression->name))
		reach = reach->outer;
	if (!reach)
		fail_msg("nothing is called '%s'", expression->name->text);
}

static void check_type(const struct type *type, const struct names_in_reach *reach, unsigned depth)
{
	depth += type->kind >= TYPE_STRUCT && type->kind <= TYPE_RECORDS;
	/* A hook may open a few more. */
	assert_true(depth + 4 < DEEPEST_NESTING);
	check_names(type->length, reach);
	if (type->kind == TYPE_HOOK && !find_hook(type->name))
		fail_msg("there is no hook '%s'", type->name->text);
	if (type->inner)
		check_type(type->inner, reach, depth);
	for (uint32_t i = 0; i < type->count; i++) {
		if (type->kind == TYPE_STRUCT)
			check_type(type->fields[i].type, &(struct names_in_reach){ reach, type },
				   depth);
		else if (!i || type->cases[i].type != type->cases[i - 1].type)
			check_type(type->cases[i].type, reach, depth);
	}
}

TEST(names_and_hooks_exist_and_plans_fit)
{
	struct limits limits = limits_for(32);

	/* Every detail, since each takes more ops. */
	limits.details = UINT32_MAX;
	for (enum abi_id id = 0; id < ABI_COUNT; id++) {
		uint16_t first_ops[PHASE_COUNT];
		struct plans plans;
		struct abi *abi;

		assert_ok(abi_create(id, builtin_descriptions, &abi));
		plans_init(&plans, &limits);
		check_type(abi->siginfo, NULL, 0);
		for (int slot = 0; slot < SYSCALL_SLOTS; slot++) {
			const struct syscall *syscall = abi->syscalls[slot];

			if (!syscall)
				continue;
			check_type(syscall->parameters, NULL, 0);
			check_type(syscall->result,
				   &(struct names_in_reach){ NULL, syscall->parameters }, 0);
			assert_ok(plans_add_syscall(&plans, syscall, first_ops));
		}
		/* Two ABIs share the ops. */
		assert_true(BUFFER_COUNT(&plans.ops, struct op) < MOST_OPS / 2);
		plans_deinit(&plans);
		abi_destroy(abi);
	}
}

enum {
	ROUNDS = 40
};

static const char *skip_json(const char *at);

static const char *skip_json_string(const char *at)
{
	assert_int_equal(*at, '"');
	while (*++at != '"')
		if (*at == '\\')
			assert_non_null(strchr("\"\\ntru", *++at));
	return at + 1;
}

static const char *skip_json_members(const char *at, char closer)
{
	if (at[1] == closer)
		return at + 2;
	do {
		at = closer == '}' ? skip_json_string(at + 1) : at;
		assert_true(closer != '}' || *at == ':');
		at = skip_json(at + 1);
	} while (*at == ',');
	assert_int_equal(*at, closer);
	return at + 1;
}

static const char *skip_json(const char *at)
{
	if (*at == '{' || *at == '[')
		return skip_json_members(at, *at == '{' ? '}' : ']');
	if (*at == '"')
		return skip_json_string(at);

	size_t length = strspn(at, "-0123456789");
	assert_true(length);
	return at + length;
}

static void check_line(const struct host_call *call, const struct limits *limits,
		       struct format *format, bool is_json)
{
	AUTO_BUFFER struct buffer line = { 0 };

	host_trace(call, limits, format, &line);
	assert_int_equal(line.bytes[line.size - 1], '\n');
	for (size_t i = 0; i < line.size - 1; i++)
		if (!isprint((unsigned char)line.bytes[i]))
			fail_msg("a raw byte in %.*s", (int)line.size, line.bytes);
	if (is_json)
		assert_ptr_equal(skip_json(line.bytes), line.bytes + line.size - 1);
}

/* Once as it is by default, and once with all that makes it say more. */
static struct format *create_strace_format(const struct limits *limits, bool is_verbose)
{
	struct strace_options options;
	struct format *format;

	strace_options_init(&options, limits->data_bytes);
	options.limits = *limits;
	if (is_verbose) {
		options.constants = CONSTANTS_VERBOSE;
		options.shows_paths = options.shows_comms = options.shows_argument_names = true;
		/* No call is abbreviated. */
		options.abbreviated.has_list = true;
	}
	assert_ok(strace_format_create(&options, &format));
	return format;
}

TEST(any_arguments_give_one_clean_line)
{
	struct format_options options = { limits_for(32) };

	options.limits.details = UINT32_MAX;

	struct format *text = text_format_create(&options), *json = json_format_create(&options);

	options.limits.elements = 8;

	struct format *terse = create_strace_format(&options.limits, false);
	struct format *verbose = create_strace_format(&options.limits, true);
	for (enum abi_id id = 0; id < ABI_COUNT; id++) {
		struct abi *abi;

		assert_ok(abi_create(id, builtin_descriptions, &abi));
		for (int turn = 0; turn < SYSCALL_SLOTS * ROUNDS; turn++) {
			struct host_call call = { abi, abi->syscalls[turn % SYSCALL_SLOTS] };

			if (!call.syscall)
				continue;
			randomize_call(&call);
			/* Naming thousands of fds takes long, so only some rounds capture them. */
			options.limits.details = turn / SYSCALL_SLOTS % 8 ? 0 : UINT32_MAX;
			check_line(&call, &options.limits, text, false);
			check_line(&call, &options.limits, json, true);
			check_line(&call, &options.limits, terse, false);
			check_line(&call, &options.limits, verbose, false);
		}
		abi_destroy(abi);
	}
	text->destroy(text);
	json->destroy(json);
	terse->destroy(terse);
	verbose->destroy(verbose);
}

/* Mostly small numbers, so that lengths fit, types have names and walks go deep. */
static void fill_with_attributes(uint64_t *seed, uint8_t *bytes, size_t size, bool is_big_endian)
{
	for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
		uint64_t left = size - at;
		uint16_t halves[] = { random_below(seed, 3)
					      ? left - random_below(seed, left) / 4 * 4
					      : random_below(seed, 12),
				      random_below(seed, random_below(seed, 2) ? 12 : 70) };

		for (size_t i = 0; i < COUNT_OF(halves); i++)
			halves[i] = is_big_endian ? htobe16(halves[i]) : htole16(halves[i]);
		memcpy(bytes + at, halves, sizeof(halves));
	}
}

static void make_netlink_message(uint64_t *seed, struct nlmsghdr *message, size_t size,
				 bool is_big_endian)
{
	static const uint8_t families[] = { AF_INET, AF_INET6, AF_UNIX, AF_NETLINK, AF_PACKET };
	static const uint16_t types[] = { NLMSG_ERROR, NLMSG_DONE, 16, 16, 20, 24, 28, 32, 36, 64 };
	uint16_t type = types[random_below(seed, COUNT_OF(types))];

	fill_with_attributes(seed, (uint8_t *)message, size, is_big_endian);
	message->nlmsg_len = is_big_endian ? htobe32(size) : htole32(size);
	message->nlmsg_type = is_big_endian ? htobe16(type) : htole16(type);
	message->nlmsg_flags = (uint16_t)next_random(seed);
	*(uint8_t *)NLMSG_DATA(message) = families[random_below(seed, COUNT_OF(families))];
}

static const struct syscall *call_named(const struct abi *abi, const char *name)
{
	int slot = 0;

	while (!abi->syscalls[slot] || strcmp(abi->syscalls[slot]->name.text, name) != 0)
		slot++;
	return abi->syscalls[slot];
}

TEST(any_netlink_message_gives_one_clean_line)
{
	enum {
		FIRST_NETLINK_FD = 100,
		MESSAGES = 1500
	};
	static const int protocols[] = { NETLINK_ROUTE, NETLINK_SOCK_DIAG, NETLINK_GENERIC };
	static _Alignas(struct nlmsghdr) uint8_t memory[256];
	struct format_options options = { limits_for(32) };
	uint64_t seed = 2027;

	options.limits.details = UINT32_MAX;

	struct format *formats[] = { json_format_create(&options), text_format_create(&options),
				     create_strace_format(&options.limits, false),
				     create_strace_format(&options.limits, true) };
	for (enum abi_id id = ABI_ARM64; id <= ABI_S390X; id++) {
		struct abi *abi;

		assert_ok(abi_create(id, builtin_descriptions, &abi));
		for (int turn = 0; turn < MESSAGES; turn++) {
			size_t size = sizeof(memory) - 4 * random_below(&seed, 59);
			struct host_call call = { abi,
						  call_named(abi, "sendto"),
						  { FIRST_NETLINK_FD + protocols[turn % 3],
						    (uintptr_t)memory, size } };

			make_netlink_message(&seed, (void *)memory, size,
					     abi->layout->is_big_endian);
			host_capture_confine(memory, size);
			for (size_t i = 0; i < COUNT_OF(formats); i++)
				check_line(&call, &options.limits, formats[i], i == 0);
		}
		abi_destroy(abi);
	}
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		formats[i]->destroy(formats[i]);
}

RUN_TESTS(cmocka_unit_test(names_and_hooks_exist_and_plans_fit),
	  cmocka_unit_test(any_arguments_give_one_clean_line),
	  cmocka_unit_test(any_netlink_message_gives_one_clean_line))
