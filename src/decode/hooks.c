#include "decode/hooks.h"

#include <string.h>

#include "base/memory.h"

hook_function *find_hook(const struct name *name)
{
#define LIST_HOOK(name) { NAME(#name), hook_##name },
	static const struct {
		struct name name;
		hook_function *function;
	} hooks[] = { HOOKS(LIST_HOOK) };

	for (size_t i = 0; i < COUNT_OF(hooks); i++)
		if (hooks[i].name.length == name->length && !strcmp(hooks[i].name.text, name->text))
			return hooks[i].function;
	return NULL;
}
