/* The ABIs of one machine, which are built in the background while start-up goes on. */
#pragma once

#include "abi/abi.h"
#include "base/thread.h"

struct abi_set {
	/* Indexed by enum abi_id, and valid after abi_set_wait(). Those of other machines are NULL.
	 */
	struct abi *abis[ABI_COUNT];
	/* One for each of the machine's ABIs, the native one first. */
	struct abi_builder {
		enum abi_id id;
		struct abi **abi;
		struct thread thread;
		struct error *error;
	} builders[ABI_COUNT];
	size_t count;
};

void abi_set_init(struct abi_set *set, enum abi_id native);
struct error *abi_set_wait(struct abi_set *set);
void abi_set_deinit(struct abi_set *set);
