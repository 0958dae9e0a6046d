#include "symbols/callers.h"

#include <capstone.h>
#include <endian.h>

#include "base/memory.h"
#include "symbols/machine.h"

/* A call, or a jump in its place. */
struct call_site {
	uint64_t target;
	/* The code that follows an x86 call. Otherwise it is empty. */
	uint64_t start, end;
};

static bool has_accumulator(const cs_regs registers, uint8_t count)
{
	for (uint8_t i = 0; i < count; i++)
		if (registers[i] == X86_REG_RAX || registers[i] == X86_REG_EAX ||
		    registers[i] == X86_REG_AX || registers[i] == X86_REG_AL)
			return true;
	return false;
}

/* Follows the code that comes straight after a call. */
static bool reads_accumulator(const struct binary *binary, uint64_t start, uint64_t end)
{
	enum {
		FARTHEST = 16
	};
	cs_insn *code = NULL;
	bool is_read = false;
	csh handle;

	if (start == end || cs_open(CS_ARCH_X86, CS_MODE_64, &handle))
		return false;
	cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);

	size_t count = cs_disasm(handle, binary_bytes(binary, start, end - start), end - start,
				 start, FARTHEST, &code);
	for (const cs_insn *each = code; each && each < code + count && !is_read; each++) {
		const cs_x86_op *operands = each->detail->x86.operands;
		bool only_clears = each->id == X86_INS_XOR && operands[0].type == X86_OP_REG &&
				   operands[1].type == X86_OP_REG &&
				   operands[0].reg == operands[1].reg;
		cs_regs read, written;
		uint8_t read_count, written_count;

		if (cs_regs_access(handle, each, read, &read_count, written, &written_count))
			break;
		/* Padding has operands too, and a push may only make room. */
		is_read = has_accumulator(read, read_count) && !only_clears &&
			  each->id != X86_INS_NOP && each->id != X86_INS_PUSH;
		if (has_accumulator(written, written_count) || each->id == X86_INS_CALL ||
		    each->id == X86_INS_JMP || each->id == X86_INS_RET)
			break;
	}
	cs_free(code, count);
	cs_close(&handle);
	return is_read;
}

/* Any byte may begin one: a false find would have to lead to a function's very start to matter. */
static bool read_call(const uint8_t *bytes, uint64_t at, uint64_t end, struct call_site *site)
{
	uint32_t word = 0;

	if (machine->elf_id == EM_X86_64 && end - at >= 5 && (*bytes == 0xe8 || *bytes == 0xe9)) {
		memcpy(&word, bytes + 1, sizeof(word));
		*site = (struct call_site){ at + 5 + (int32_t)word, at + 5,
					    *bytes == 0xe8 ? end : at + 5 };
		return true;
	}
	if (machine->elf_id == EM_S390 && end - at >= 6 && *bytes == 0xc0 && (bytes[1] & 14) == 4) {
		memcpy(&word, bytes + 2, sizeof(word));
		*site = (struct call_site){ at + 2 * (int64_t)(int32_t)be32toh(word) };
		return true;
	}
	if (machine->elf_id == EM_AARCH64 && end - at >= 4 && at % 4 == 0)
		memcpy(&word, bytes, sizeof(word));
	*site = (struct call_site){ at + (int32_t)(word << 6) / 16 };
	return (word & 0x7c000000) == 0x14000000;
}

static int compare_targets(const void *left, const void *right)
{
	return ORDER_OF(((const struct call_site *)left)->target,
			((const struct call_site *)right)->target);
}

static void find_calls(struct callers *callers, const struct binary *binary, Dwarf_Die *unit)
{
	Dwarf_Addr base, start, end;
	struct call_site site;

	callers->unit = unit->addr;
	callers->sites.size = 0;
	for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &start, &end)) > 0;) {
		const uint8_t *bytes = binary_bytes(binary, start, end - start);

		for (uint64_t at = start; bytes && at < end; at++)
			if (read_call(bytes++, at, end, &site))
				BUFFER_PUSH(&callers->sites, site);
	}
	BUFFER_SORT(&callers->sites, struct call_site, compare_targets);
}

enum result_use use_of_result(struct callers *callers, const struct binary *binary, Dwarf_Die *unit,
			      uint64_t function)
{
	if (callers->unit != unit->addr)
		find_calls(callers, binary, unit);

	const struct call_site *all = BUFFER_ELEMENTS(&callers->sites, struct call_site);
	size_t count = BUFFER_COUNT(&callers->sites, struct call_site);
	const struct call_site *site = count ? bsearch(&(struct call_site){ function }, all, count,
						       sizeof(*all), compare_targets)
					     : NULL;

	if (!site)
		return RESULT_NOT_CALLED;
	while (site > all && site[-1].target == function)
		site--;
	for (; site < all + count && site->target == function; site++)
		if (reads_accumulator(binary, site->start, site->end))
			return RESULT_READ;
	return RESULT_NOT_READ;
}

void callers_deinit(struct callers *callers)
{
	buffer_deinit(&callers->sites);
}
