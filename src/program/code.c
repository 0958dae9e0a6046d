#include "program/code.h"

#include <bpf/libbpf.h>
#include <stdlib.h>

void code_deinit(struct code *code)
{
	buffer_deinit(&code->instructions);
	buffer_deinit(&code->functions);
	buffer_deinit(&code->lines);
}

uint32_t code_emit(struct code *code, uint8_t opcode, int target, int source, int offset,
		   int32_t value)
{
	struct bpf_insn instruction = { opcode, target, source, (int16_t)offset, value };

	BUFFER_PUSH(&code->instructions, instruction);
	return code_length(code) - 1;
}

void emit_constant(struct code *code, int target, uint64_t value)
{
	code_emit(code, BPF_LD | BPF_DW, target, 0, 0, (int32_t)value);
	code_emit(code, 0, 0, 0, 0, (int32_t)(value >> 32));
}

void emit_frame_address(struct code *code, int target, int offset)
{
	EMIT_MOVE(code, target, BPF_REG_10);
	EMIT_WITH(code, BPF_ADD, target, offset);
}

void land_jump(struct code *code, uint32_t index)
{
	code_at(code, index)->off = (int16_t)(code_length(code) - index - 1);
}

void link_call(struct code *code, uint32_t index, uint32_t function)
{
	code_at(code, index)->src_reg = BPF_PSEUDO_CALL;
	code_at(code, index)->imm = (int32_t)(function - index - 1);
}

/* The kernel wants a line at the start of each function, but takes an empty one. */
static void add_function(struct code *code, uint32_t start, uint32_t type)
{
	struct bpf_func_info function = { start, type };
	struct bpf_line_info line = { start };

	BUFFER_PUSH(&code->functions, function);
	BUFFER_PUSH(&code->lines, line);
}

void begin_function(struct code *code)
{
	add_function(code, code_length(code), STATIC_FUNCTION);
}

/* For an object that was compiled without -g. */
static void find_functions(struct code *code)
{
	AUTO_BUFFER struct buffer starts = { 0 };
	char *is_start = memset(buffer_reserve(&starts, code_length(code)), 0, code_length(code));

	is_start[0] = true;
	for (uint32_t index = 0; index < code_length(code); index++) {
		const struct bpf_insn *call = code_at(code, index);
		uint32_t target = index + 1 + (uint32_t)call->imm;

		if (target < code_length(code) &&
		    ((call->code == (BPF_JMP | BPF_CALL) && call->src_reg == BPF_PSEUDO_CALL) ||
		     (call->code == (BPF_LD | BPF_DW) && call->src_reg == BPF_PSEUDO_FUNC)))
			is_start[target] = true;
	}
	for (uint32_t index = 0; index < code_length(code); index++)
		if (is_start[index])
			add_function(code, index, STATIC_FUNCTION);
}

void code_take(struct code *code, const struct bpf_program *program,
	       const struct bpf_prog_load_opts *options)
{
	const char *functions = options->func_info, *lines = options->line_info;

	*code = (struct code){ 0 };
	buffer_append(&code->instructions, bpf_program__insns(program),
		      bpf_program__insn_cnt(program) * sizeof(struct bpf_insn));
	if (!options->func_info_cnt || !options->line_info_cnt) {
		find_functions(code);
		return;
	}
	for (size_t i = 0; i < options->func_info_cnt; i++)
		buffer_append(&code->functions, functions + i * options->func_info_rec_size,
			      sizeof(struct bpf_func_info));
	for (size_t i = 0; i < options->line_info_cnt; i++)
		buffer_append(&code->lines, lines + i * options->line_info_rec_size,
			      sizeof(struct bpf_line_info));
	BUFFER_ELEMENTS(&code->functions, struct bpf_func_info)->type_id = STATIC_FUNCTION;
}

void code_describe(struct code *code, int types, uint32_t static_type,
		   struct bpf_prog_load_opts *options)
{
	struct bpf_func_info *functions = BUFFER_ELEMENTS(&code->functions, struct bpf_func_info);

	options->prog_btf_fd = (uint32_t)types;
	options->func_info = functions;
	options->func_info_rec_size = sizeof(*functions);
	options->func_info_cnt = (uint32_t)BUFFER_COUNT(&code->functions, struct bpf_func_info);
	options->line_info = code->lines.bytes;
	options->line_info_rec_size = sizeof(struct bpf_line_info);
	options->line_info_cnt = (uint32_t)BUFFER_COUNT(&code->lines, struct bpf_line_info);
	for (uint32_t i = 0; i < options->func_info_cnt; i++)
		if (functions[i].type_id == STATIC_FUNCTION)
			functions[i].type_id = static_type;
}

int code_give(struct code *code, int types, uint32_t static_type, struct bpf_program *program,
	      struct bpf_prog_load_opts *options)
{
	code_describe(code, types, static_type, options);
	return bpf_program__set_insns(program, code_at(code, 0), code_length(code));
}

int code_extract(struct code *code, struct bpf_program *program, struct bpf_prog_load_opts *options)
{
	__attribute__((cleanup(code_deinit))) struct code empty = { 0 };

	code_deinit(code);
	code_take(code, program, options);
	EMIT_WITH(&empty, BPF_MOV, BPF_REG_0, 0);
	EMIT_EXIT(&empty);
	return code_give(&empty, 0, 0, program, options);
}

uint32_t code_append(struct code *code, const struct code *added, uint32_t type_shift)
{
	uint32_t start = code_length(code);

	buffer_append(&code->instructions, added->instructions.bytes, added->instructions.size);
	BUFFER_FOR_EACH (const struct bpf_func_info, given, &added->functions) {
		struct bpf_func_info function = { start + given->insn_off, given->type_id };

		if (function.type_id != STATIC_FUNCTION)
			function.type_id += type_shift;
		/* Lines that belong with other types name other strings. */
		if (type_shift)
			add_function(code, function.insn_off, function.type_id);
		else
			BUFFER_PUSH(&code->functions, function);
	}
	BUFFER_FOR_EACH (const struct bpf_line_info, given, &added->lines) {
		struct bpf_line_info line = *given;

		line.insn_off += start;
		if (!type_shift)
			BUFFER_PUSH(&code->lines, line);
	}
	return start;
}
