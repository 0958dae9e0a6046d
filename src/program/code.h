/* BPF instructions on their way to the kernel, with the places where functions and lines start. */
#pragma once

#include <bpf/bpf.h>

#include "base/buffer.h"

/* A zeroed one is empty. */
struct code {
	/* Arrays of struct bpf_insn, struct bpf_func_info and struct bpf_line_info. */
	struct buffer instructions, functions, lines;
};

/* The type of a function that the verifier is to check at each call, with what it is passed. */
enum {
	STATIC_FUNCTION = 0
};

void code_deinit(struct code *code);

static inline uint32_t code_length(const struct code *code)
{
	return (uint32_t)BUFFER_COUNT(&code->instructions, struct bpf_insn);
}

static inline struct bpf_insn *code_at(const struct code *code, uint32_t index)
{
	return &BUFFER_ELEMENTS(&code->instructions, struct bpf_insn)[index];
}

/* Returns the instruction's index. */
uint32_t code_emit(struct code *code, uint8_t opcode, int target, int source, int offset,
		   int32_t value);
void emit_constant(struct code *code, int target, uint64_t value);
/* Makes the jump at `index` lead to whatever is emitted next. */
void land_jump(struct code *code, uint32_t index);
/* Turns the helper's call at `index` into a call of the function that starts at `function`. */
void link_call(struct code *code, uint32_t index, uint32_t function);
void begin_function(struct code *code);

static inline bool is_helper_call(const struct bpf_insn *instruction, int32_t helper)
{
	return instruction->code == (BPF_JMP | BPF_CALL) && !instruction->src_reg &&
	       instruction->imm == helper;
}

#define EMIT_MOVE(code, target, source) \
	code_emit(code, BPF_ALU64 | BPF_MOV | BPF_X, target, source, 0, 0)
#define EMIT_WITH(code, operation, target, value) \
	code_emit(code, BPF_ALU64 | (operation) | BPF_K, target, 0, 0, value)
#define EMIT_LOAD(code, width, target, base, offset) \
	code_emit(code, BPF_LDX | BPF_MEM | (width), target, base, offset, 0)
#define EMIT_STORE(code, base, offset, source) \
	code_emit(code, BPF_STX | BPF_MEM | BPF_DW, base, source, offset, 0)
#define EMIT_CALL(code, helper) code_emit(code, BPF_JMP | BPF_CALL, 0, 0, 0, helper)
#define EMIT_EXIT(code) code_emit(code, BPF_JMP | BPF_EXIT, 0, 0, 0, 0)

void emit_frame_address(struct code *code, int target, int offset);

struct bpf_program;

/* These are for libbpf's last callback before it loads a program, when all is relocated. */
void code_take(struct code *code, const struct bpf_program *program,
	       const struct bpf_prog_load_opts *options);
/* Takes the code, and leaves libbpf an empty program: it relocates only what it goes on to load. */
int code_extract(struct code *code, struct bpf_program *program,
		 struct bpf_prog_load_opts *options);
/* The code must last until the program is loaded. `types` is the fd of its BTF. */
int code_give(struct code *code, int types, uint32_t static_type, struct bpf_program *program,
	      struct bpf_prog_load_opts *options);

/* The part of that which a caller of bpf_prog_load() needs. */
void code_describe(struct code *code, int types, uint32_t static_type,
		   struct bpf_prog_load_opts *options);

/* Returns where it starts. Its types' ids are `type_shift` higher in `code`. */
uint32_t code_append(struct code *code, const struct code *added, uint32_t type_shift);
