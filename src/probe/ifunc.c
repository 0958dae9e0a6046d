/* The functions that an IFUNC stands for. Nothing of a probed file is ever run to find them. */
#include <dlfcn.h>
#include <link.h>

#include "probe/spot.h"
#include "symbols/code.h"

/* In a library that calltap itself uses, the loader has picked for this machine already. */
static bool add_picked(const struct image *image, const char *name, struct buffer *addresses)
{
	void *library = dlopen(image->binary->path, RTLD_LAZY | RTLD_NOLOAD);
	void *function = library ? dlsym(library, name) : NULL;
	struct link_map *ours, *owner;
	Dl_info about;
	bool is_here = function && !dlinfo(library, RTLD_DI_LINKMAP, &ours) &&
		       dladdr1(function, &about, (void **)&owner, RTLD_DL_LINKMAP) && owner == ours;

	if (is_here) {
		uint64_t address = (uintptr_t)function - ours->l_addr;

		BUFFER_PUSH(addresses, address);
	}
	if (library)
		dlclose(library);
	return is_here;
}

void find_implementations(const struct image *image, const struct elf_symbol *resolver,
			  struct buffer *addresses)
{
	AUTO_BUFFER struct buffer code = { 0 };

	if (add_picked(image, resolver->name, addresses))
		return;

	/* Otherwise all those whose address the resolver takes, of which only one will be hit. */
	code_decode(image->binary, resolver->address, resolver->address + resolver->size, &code);
	BUFFER_FOR_EACH (const struct instruction, instruction, &code)
		if (instruction->flow == FLOW_ON &&
		    is_frameless_at(image->binary, instruction->target))
			BUFFER_PUSH(addresses, instruction->target);
}
