#include "type/constants.h"

const struct constant *enum_find(const struct constant_set *set, uint64_t value)
{
	uint32_t low = 0, high = set->count;

	/* The first of several names for one value is the usual one. */
	while (low < high) {
		uint32_t middle = (low + high) / 2;

		if (set->constants[middle].value < value)
			low = middle + 1;
		else
			high = middle;
	}
	return low < set->count && set->constants[low].value == value ? &set->constants[low] : NULL;
}

const struct constant *flag_next(struct flag_iterator *flags)
{
	while (flags->index < flags->set->count) {
		const struct constant *flag = &flags->set->constants[flags->index++];

		if ((flags->value & flag->mask) == flag->value &&
		    !(flags->named_bits & flag->mask)) {
			flags->named_bits |= flag->mask;
			return flag;
		}
	}
	return NULL;
}
