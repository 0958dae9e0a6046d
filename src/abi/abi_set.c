#include "abi/abi_set.h"

static void *build(void *argument)
{
	struct abi_builder *builder = argument;

	return abi_create(builder->id, builtin_descriptions, builder->abi);
}

void abi_set_init(struct abi_set *set, enum abi_id native)
{
	*set = (struct abi_set){ .builders = { { native }, { ABI_I386 } },
				 .count = native == ABI_X86_64 ? 2 : 1 };
	for (size_t i = 0; i < set->count; i++) {
		struct abi_builder *builder = &set->builders[i];

		builder->abi = &set->abis[builder->id];
		builder->error = thread_start(&builder->thread, "calltap-build", build, builder);
	}
}

struct error *abi_set_wait(struct abi_set *set)
{
	for (size_t i = 0; i < set->count; i++) {
		struct abi_builder *builder = &set->builders[i];

		builder->error = builder->error ?: thread_join(&builder->thread);
		if (builder->error)
			return failure("%s", builder->error->message);
	}
	return NULL;
}

void abi_set_deinit(struct abi_set *set)
{
	for (size_t i = 0; i < set->count; i++) {
		error_destroy(set->builders[i].error ?: thread_join(&set->builders[i].thread));
		abi_destroy(set->abis[set->builders[i].id]);
	}
}
