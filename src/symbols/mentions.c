#include "symbols/mentions.h"

#include "base/memory.h"
#include "symbols/binary.h"

void mentions_init(struct mentions *mentions, Dwarf *dwarf, const char *name)
{
	Elf *elf = dwarf_getelf(dwarf);
	Elf_Data *strings = elf_getdata(elf_section(elf, ".debug_str"), NULL);
	Elf_Data *entries = elf_getdata(elf_section(elf, ".debug_info"), NULL);

	*mentions = (struct mentions){ 0 };
	/* gcc writes a string in place if that takes no more room than its offset. */
	if (!name || strlen(name) < sizeof(uint32_t) || !strings || !strings->d_buf || !entries ||
	    dwarf_getalt(dwarf))
		return;

	const char *start = strings->d_buf, *end = start + strings->d_size;
	for (const char *at = start; (at = memmem(at, end - at, name, strlen(name) + 1)); at++) {
		if (mentions->count == COUNT_OF(mentions->offsets))
			return;
		mentions->offsets[mentions->count++] = at - start;
	}
	mentions->name = name;
	mentions->entries = entries->d_buf;
	mentions->size = entries->d_size;
}

/* memmem() is slow on so short a needle. Most bytes of DWARF are small, so this seeks its largest.
 */
static bool has_word(const uint8_t *start, const uint8_t *end, uint32_t word)
{
	const uint8_t *bytes = (const uint8_t *)&word;
	size_t rarest = 0;

	for (size_t i = 1; i < sizeof(word); i++)
		if (bytes[i] > bytes[rarest])
			rarest = i;
	end -= sizeof(word) - 1 - rarest;
	for (const uint8_t *at = start + rarest;
	     at < end && (at = memchr(at, bytes[rarest], end - at)); at++)
		if (!memcmp(at - rarest, bytes, sizeof(word)))
			return true;
	return false;
}

bool unit_may_mention(const struct mentions *mentions, Dwarf_Die *unit)
{
	const uint8_t *start = unit->addr;
	Dwarf_Off end;

	/* Only gcc, without LTO, is known to keep all that a unit refers to within it. */
	if (!mentions->name || (uintptr_t)start - (uintptr_t)mentions->entries >= mentions->size ||
	    strncmp(die_string(unit, DW_AT_producer) ?: "", "GNU C", strlen("GNU C")) != 0 ||
	    dwarf_nextcu(dwarf_cu_getdwarf(unit->cu), dwarf_dieoffset(unit) - dwarf_cuoffset(unit),
			 &end, NULL, NULL, NULL, NULL) ||
	    end > mentions->size)
		return true;
	for (size_t i = 0; i < mentions->count; i++)
		if (has_word(start, mentions->entries + end, mentions->offsets[i]))
			return true;
	return false;
}
