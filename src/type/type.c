#include "type/type.h"

#include <stddef.h>
#include <sys/param.h>

enum {
	LONGEST_PATH = 4096,
	LEAST_ELEMENTS = 256
};

struct limits limits_for(uint32_t string_limit)
{
	return (struct limits){
		.data_bytes = string_limit,
		.name_bytes = MAX(string_limit, LONGEST_PATH),
		.elements = MAX(string_limit, LEAST_ELEMENTS),
	};
}

uint32_t type_limit(const struct type *sequence, const struct limits *limits)
{
	if (sequence->kind == TYPE_ARRAY || sequence->kind == TYPE_LIST)
		return limits->elements;
	return sequence->is_name ? limits->name_bytes : limits->data_bytes;
}

const struct type *type_case(const struct type *switch_type, uint32_t value)
{
	uint32_t low = 0, high = switch_type->count;

	while (low < high) {
		uint32_t middle = (low + high) / 2;
		const struct switch_case *candidate = &switch_type->cases[middle];

		if (candidate->value == value)
			return candidate->type;
		if (candidate->value < value)
			low = middle + 1;
		else
			high = middle;
	}
	return switch_type->inner;
}

const struct field *type_field(const struct type *struct_type, const struct name *name)
{
	for (uint32_t i = 0; i < struct_type->count; i++)
		if (struct_type->fields[i].name == name)
			return &struct_type->fields[i];
	return NULL;
}
