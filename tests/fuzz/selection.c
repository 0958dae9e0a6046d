/* The input is a list for -e. */
#include "abi/selection.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	static struct abi_set abis;
	AUTO_FREE char *list = as_argument(bytes, size);
	struct selection selection = { 0 };

	if (!abis.count)
		abi_set_init(&abis, ABI_ARM64);
	error_destroy(selection_add(&selection, &abis, list));
	return 0;
}
