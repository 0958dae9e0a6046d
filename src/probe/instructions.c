/* Which instructions a probe can stand on. */
#include <inttypes.h>

#include "base/file.h"
#include "base/memory.h"
#include "probe/spot.h"
#include "symbols/code.h"

/* A breakpoint in the middle of an instruction would corrupt it, and the kernel does not check. */
struct error *check_boundary(const struct search *search, const struct spot *entry)
{
	uint64_t offset = search->spec.number, end = entry->address + entry->symbol->size,
		 before = 0;
	AUTO_BUFFER struct buffer code = { 0 };

	if (offset >= entry->symbol->size && entry->address)
		return failure("cannot probe %s: '%s' is only %#" PRIx64 " bytes long",
			       search->spec.place, entry->name, entry->symbol->size);
	/* In its own code, it does. */
	if (search->image->is_kernel &&
	    (!search->image->binary || !binary_bytes(search->image->binary, entry->address, 1)))
		return NULL;

	uint64_t after =
		code_decode(search->image->binary, entry->address, end, &code) - entry->address;
	if (after <= offset)
		return failure("cannot probe %s: the instruction at +%#" PRIx64
			       " is not known, nor so where later ones begin; probe a line instead",
			       search->spec.place, after);
	BUFFER_FOR_EACH (const struct instruction, instruction, &code) {
		uint64_t start = instruction->address - entry->address;

		if (start <= offset)
			before = start;
		else if (start < after)
			after = start;
	}
	if (before == offset)
		return NULL;
	return failure("cannot probe %s: that is inside an instruction; use +%#" PRIx64
		       " or +%#" PRIx64,
		       search->spec.place, before, after);
}

bool is_jumped_to(const struct image *image, const struct elf_symbol *function, uint64_t address,
		  uint64_t from)
{
	AUTO_BUFFER struct buffer code = { 0 };

	if (function)
		code_decode(image->binary, function->address, function->address + function->size,
			    &code);
	BUFFER_FOR_EACH (const struct instruction, instruction, &code)
		if (instruction->flow != FLOW_ON && instruction->target == address &&
		    instruction->address >= from)
			return true;
	return false;
}

/* Sets the spot's skid. Returns false if no probe can stand for it. */
static bool pass_vector_instructions(const struct image *image, struct spot *spot)
{
	const struct elf_symbol *function = spot->symbol;
	AUTO_BUFFER struct buffer code = { 0 };

	if (!is_vector_encoded_at(image->binary, spot->address))
		return true;
	if (!function || spot->kind == SPOT_AFTER_RETURN)
		return false;
	code_decode(image->binary, spot->address, function->address + function->size, &code);
	BUFFER_FOR_EACH (const struct instruction, instruction, &code) {
		spot->skid = instruction->address - spot->address;
		if (spot->skid && is_jumped_to(image, function, instruction->address, 0))
			return false;
		if (!is_vector_encoded_at(image->binary, instruction->address))
			return true;
		if (!instruction->writes_only_vectors)
			return false;
	}
	return false;
}

/* The kernel steps over a probed instruction by a debug event, which QEMU misses for a branch. */
static bool is_emulated_s390x(void)
{
	AUTO_FREE char *system = read_file("/proc/sysinfo");

	return system && strstr(system, "Manufacturer:         QEMU");
}

const char *instruction_refusal(const struct image *image, struct spot *spot)
{
	if (!pass_vector_instructions(image, spot))
		return "it begins with an AVX instruction, which the kernel cannot probe safely; "
		       "name "
		       "another line or offset";
	if (is_s390x_branch_at(image->binary, spot->address) && is_emulated_s390x())
		return "it begins with a branch, on which a probe would crash the program under "
		       "QEMU; "
		       "name another line or offset";
	return NULL;
}
