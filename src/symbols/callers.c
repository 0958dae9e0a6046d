#include "symbols/callers.h"

#include <capstone.h>
#include <endian.h>

#include "symbols/machine.h"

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

	if (machine->elf_id != EM_X86_64 || cs_open(CS_ARCH_X86, CS_MODE_64, &handle))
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
		/* Padding has operands too. */
		is_read = has_accumulator(read, read_count) && !only_clears &&
			  each->id != X86_INS_NOP;
		if (has_accumulator(written, written_count) || each->id == X86_INS_CALL ||
		    each->id == X86_INS_JMP || each->id == X86_INS_RET)
			break;
	}
	cs_free(code, count);
	cs_close(&handle);
	return is_read;
}

/* Returns the length of the instruction at `bytes` if it may be a call of, or a jump to, there. */
static size_t transfer_length(const uint8_t *bytes, size_t left, int64_t distance)
{
	uint32_t word = 0;

	if (machine->elf_id == EM_AARCH64 && left >= 4) {
		memcpy(&word, bytes, sizeof(word));
		return (word & 0x7c000000) == 0x14000000 && (int32_t)(word << 6) / 16 == distance
			       ? 4
			       : 0;
	}
	if (machine->elf_id == EM_S390 && left >= 6 && bytes[0] == 0xc0 && (bytes[1] & 14) == 4) {
		memcpy(&word, bytes + 2, sizeof(word));
		return 2 * (int64_t)(int32_t)be32toh(word) == distance ? 6 : 0;
	}
	if (machine->elf_id == EM_X86_64 && left >= 5 && (bytes[0] == 0xe8 || bytes[0] == 0xe9)) {
		memcpy(&word, bytes + 1, sizeof(word));
		return 5 + (int64_t)(int32_t)word == distance ? 5 : 0;
	}
	return 0;
}

enum result_use use_of_result(const struct binary *binary, uint64_t start, uint64_t end,
			      uint64_t function)
{
	const uint8_t *bytes = binary_bytes(binary, start, end - start);
	enum result_use use = RESULT_NOT_CALLED;

	for (uint64_t at = start; bytes && at < end; at++, bytes++) {
		size_t length = transfer_length(bytes, end - at, (int64_t)(function - at));

		if (length && *bytes == 0xe8 && reads_accumulator(binary, at + length, end))
			return RESULT_READ;
		if (length)
			use = RESULT_NOT_READ;
	}
	return use;
}
