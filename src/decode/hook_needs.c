/* What each hook assumes of the type that it is given. A recording's types are held to this. */
#include <string.h>

#include "base/memory.h"
#include "decode/decoder.h"

static bool is_integer(const struct type *type)
{
	return type->kind == TYPE_INTEGER;
}

static bool is_named_integer(const struct type *type)
{
	return is_integer(type) && type->constants;
}

static bool is_text(const struct type *type)
{
	return type->kind == TYPE_BYTES;
}

static bool is_switch(const struct type *type)
{
	return type->kind == TYPE_SWITCH;
}

static bool is_chars(const struct type *type)
{
	return type->kind == TYPE_CHARS;
}

static bool is_records_with_headers(const struct type *type)
{
	return type->kind == TYPE_RECORDS && type->inner->size;
}

static bool is_array_of_named(const struct type *type)
{
	return type->kind == TYPE_ARRAY && is_named_integer(type->inner);
}

static bool is_ipv4(const struct type *type)
{
	return type->size == 4;
}

static bool is_ipv6(const struct type *type)
{
	return type->size == 16;
}

static bool is_capability_words(const struct type *type)
{
	return type->kind == TYPE_ARRAY && type->size <= 6 * sizeof(uint32_t) &&
	       is_named_integer(type->inner) && type->inner->size == sizeof(uint32_t);
}

static bool is_bit_fields(const struct type *type)
{
	uint64_t bits = 0;

	if (type->kind != TYPE_STRUCT || type->size > sizeof(uint64_t))
		return false;
	for (const struct field *field = type->fields; field < type->fields + type->count;
	     field++) {
		if (!field->name || !field->bit_size || !is_integer(field->type))
			return false;
		bits += field->bit_size;
	}
	return bits <= 8 * type->size;
}

bool hook_takes(const struct name *hook, const struct type *type)
{
	static const struct {
		const char *hook;
		bool (*holds)(const struct type *type);
	} needs[] = {
		{ "bit_fields", is_bit_fields },
		{ "bpf_info", is_switch },
		{ "capabilities", is_capability_words },
		{ "hardware_address", is_text },
		{ "indexed", is_array_of_named },
		{ "io_priority", is_integer },
		{ "ioctl_request", is_named_integer },
		{ "ipv4", is_ipv4 },
		{ "ipv6", is_ipv6 },
		{ "link_kind", is_switch },
		{ "netlink_list", is_records_with_headers },
		{ "netlink_text", is_text },
		{ "overwritten", is_integer },
		{ "padded_text", is_chars },
		{ "plain_option", is_text },
		{ "quota_request", is_named_integer },
		{ "socket_error", is_integer },
		{ "unix_path", is_text },
		{ "wait_status", is_integer },
	};

	for (size_t i = 0; i < COUNT_OF(needs); i++)
		if (!strcmp(needs[i].hook, hook->text))
			return needs[i].holds(type);
	return true;
}

uint32_t hook_nesting(const struct name *hook)
{
	enum {
		MOST = 2
	};
	/* These stand inside one another, many deep. */
	static const char *const flat[] = { "after_request", "link_kind", "netlink_list",
					    "netlink_payload" };

	for (size_t i = 0; i < COUNT_OF(flat); i++)
		if (!strcmp(flat[i], hook->text))
			return 0;
	return MOST;
}
