#include "symbols/code.h"

#include <capstone.h>
#include <endian.h>

#include "symbols/machine.h"

/* Instructions since the last addition of two registers, as a jump through a table has. */
enum {
	TABLE_DISTANCE = 4
};

struct reader {
	const uint8_t *bytes;
	size_t left;
	uint64_t address;
	int since_addition;
};

static enum flow indirect_flow(const struct reader *reader)
{
	return reader->since_addition <= TABLE_DISTANCE ? FLOW_ON : FLOW_INDIRECT;
}

static int64_t signed_bits(uint32_t word, int lowest, int count)
{
	return (int32_t)(word << (32 - lowest - count)) >> (32 - count);
}

static size_t decode_arm64(struct reader *reader, struct instruction *instruction)
{
	uint32_t word;

	if (reader->left < sizeof(word))
		return 0;
	memcpy(&word, reader->bytes, sizeof(word));
	instruction->is_call =
		(word & 0xfc000000) == 0x94000000 || (word & 0xfefff000) == 0xd63f0000;
	if ((word & 0xfffff000) == 0xd65f0000) {
		instruction->flow = FLOW_RETURN;
	} else if ((word & 0xfefff000) == 0xd61f0000) {
		instruction->flow = indirect_flow(reader);
	} else if ((word & 0xfc000000) == 0x14000000) {
		instruction->flow = FLOW_JUMP;
		instruction->target = reader->address + 4 * signed_bits(word, 0, 26);
	} else if ((word & 0xff000000) == 0x54000000 || (word & 0x7c000000) == 0x34000000) {
		bool tests_bit = (word & 0x7e000000) == 0x36000000;

		instruction->flow = FLOW_BRANCH;
		instruction->target =
			reader->address + 4 * signed_bits(word, 5, tests_bit ? 14 : 19);
	} else if ((word & 0xff000000) == 0x8b000000) {
		reader->since_addition = 0;
	}
	return sizeof(word);
}

static size_t decode_s390x(struct reader *reader, struct instruction *instruction)
{
	enum {
		ALWAYS = 15,
		RETURN_REGISTER = 14
	};
	const uint8_t *bytes = reader->bytes;
	size_t size = bytes[0] < 0x40 ? 2 : bytes[0] < 0xc0 ? 4 : 6;
	uint32_t distance = 0;

	if (reader->left < size)
		return 0;

	uint8_t mask = bytes[1] >> 4, low = bytes[1] & 15;
	instruction->is_call = bytes[0] == 0x0d || (bytes[0] == 0xc0 && low == 5);
	if (bytes[0] == 0x07 && mask && low == RETURN_REGISTER) {
		instruction->flow = mask == ALWAYS ? FLOW_RETURN : FLOW_MAYBE_RETURN;
	} else if (bytes[0] == 0x07 && mask && low) {
		instruction->flow = indirect_flow(reader);
	} else if ((bytes[0] == 0xa7 || bytes[0] == 0xc0) && low == 4 && mask) {
		memcpy(&distance, bytes + 2, size - 2);
		instruction->flow = mask == ALWAYS ? FLOW_JUMP : FLOW_BRANCH;
		instruction->target =
			reader->address +
			2 * signed_bits(be32toh(distance), size == 4 ? 16 : 0, size == 4 ? 16 : 32);
	} else if (bytes[0] == 0xec && bytes[5] >= 0xe4 && bytes[2] >> 4 == RETURN_REGISTER) {
		instruction->flow = FLOW_MAYBE_RETURN; /* compare and branch */
	} else if (bytes[0] == 0xe3 && low && (bytes[5] == 0x04 || bytes[5] == 0x08)) {
		reader->since_addition = 0; /* an indexed load or addition */
	}
	return size;
}

static void classify_x86(struct reader *reader, csh handle, const cs_insn *decoded,
			 struct instruction *instruction)
{
	const cs_x86 *x86 = &decoded->detail->x86;
	const cs_x86_op *first = &x86->operands[0], *second = &x86->operands[1];

	instruction->is_call = decoded->id == X86_INS_CALL;
	instruction->writes_only_vectors =
		decoded->id == X86_INS_VZEROUPPER ||
		(first->type == X86_OP_REG && first->reg >= X86_REG_XMM0 &&
		 first->reg <= X86_REG_ZMM31);
	if (decoded->id == X86_INS_RET) {
		instruction->flow = FLOW_RETURN;
	} else if (cs_insn_group(handle, decoded, CS_GRP_JUMP) && first->type == X86_OP_IMM) {
		instruction->flow = decoded->id == X86_INS_JMP ? FLOW_JUMP : FLOW_BRANCH;
		instruction->target = first->imm;
	} else if (decoded->id == X86_INS_JMP && first->type == X86_OP_MEM) {
		bool is_table =
			first->mem.index != X86_REG_INVALID && first->mem.base == X86_REG_INVALID;

		instruction->flow = is_table ? FLOW_ON : FLOW_INDIRECT;
	} else if (decoded->id == X86_INS_JMP) {
		instruction->flow = indirect_flow(reader);
	} else if (decoded->id == X86_INS_ADD && second->type == X86_OP_REG && second->size == 8) {
		reader->since_addition = 0;
	} else if (decoded->id == X86_INS_LEA && second->mem.base == X86_REG_RIP) {
		instruction->target = decoded->address + decoded->size + second->mem.disp;
	} else if (decoded->id == X86_INS_MOV && second->type == X86_OP_IMM) {
		instruction->target = second->imm;
	}
}

static size_t decode_x86(struct reader *reader, csh handle, struct instruction *instruction)
{
	cs_insn *decoded;

	if (!cs_disasm(handle, reader->bytes, reader->left, reader->address, 1, &decoded))
		return 0;

	size_t size = decoded->size;
	classify_x86(reader, handle, decoded, instruction);
	cs_free(decoded, 1);
	return size;
}

bool is_vector_encoded_at(const struct binary *binary, uint64_t address)
{
	const uint8_t *first = binary_bytes(binary, address, 1);

	return machine->elf_id == EM_X86_64 && first &&
	       (*first == 0xc4 || *first == 0xc5 || *first == 0x62);
}

bool is_s390x_branch_at(const struct binary *binary, uint64_t address)
{
	const uint8_t *bytes = binary_bytes(binary, address, 2);

	if (machine->elf_id != EM_S390 || !bytes)
		return false;

	uint8_t mask = bytes[1] >> 4, low = bytes[1] & 15;
	switch (bytes[0]) {
	case 0x07: /* bcr, which with no mask or register is a nop or a fence */
		return mask && low;
	case 0x0d: /* basr */
	case 0x84: /* brxh */
	case 0x85: /* brxle */
		return true;
	case 0xa7: /* brc, brct, brctg */
	case 0xc0: /* brcl */
	case 0xcc: /* brcth */
		return (low == 4 && mask) || (bytes[0] != 0xc0 && (low == 6 || low == 7));
	case 0xec: /* on an index, or after a comparison */
		bytes = binary_bytes(binary, address + 5, 1);
		return bytes &&
		       (*bytes == 0x44 || *bytes == 0x45 || *bytes == 0x64 || *bytes == 0x65 ||
			(*bytes >= 0x76 && *bytes <= 0x7f) || *bytes >= 0xe4);
	default:
		return false;
	}
}

uint64_t code_decode(const struct binary *binary, uint64_t start, uint64_t end,
		     struct buffer *instructions)
{
	struct reader reader = { binary_bytes(binary, start, end - start), end - start, start,
				 TABLE_DISTANCE + 1 };
	csh handle;

	if (!reader.bytes || cs_open(CS_ARCH_X86, CS_MODE_64, &handle))
		return start;
	cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
	while (reader.left) {
		struct instruction instruction = { reader.address };
		size_t size = machine->elf_id == EM_X86_64
				      ? decode_x86(&reader, handle, &instruction)
			      : machine->elf_id == EM_S390 ? decode_s390x(&reader, &instruction)
							   : decode_arm64(&reader, &instruction);

		if (!size)
			break;
		BUFFER_PUSH(instructions, instruction);
		reader = (struct reader){ reader.bytes + size, reader.left - size,
					  reader.address + size, reader.since_addition + 1 };
	}
	cs_close(&handle);
	return reader.address;
}
