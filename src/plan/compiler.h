/*
 * What the parts of the plan compiler share. Plans are built from the end: each function takes the
 * op to go on with, and returns the op to start with. So what captures nothing costs nothing.
 */
#pragma once

#include "plan/plan.h"

typedef uint16_t op_index;

struct compiler {
	struct plans *plans;
	const struct syscall *syscall;
	enum phase phase;
	struct error *error;
};

/* The register `base` plus `offset`: a value, or the address of one. */
struct operand {
	uint8_t base;
	uint32_t offset;
};

struct location {
	struct operand operand;
	bool is_in_register;
};

struct plan_scope {
	const struct plan_scope *outer;
	const struct type *fields;
	struct location location;
};

struct context {
	struct compiler *compiler;
	const struct plan_scope *scope;
	struct location here;
	/* What the enclosing TYPE_SHARING has left. */
	uint8_t shared;
	uint8_t free_register;
	/* This phase copies the object. */
	bool is_copied;
	/* It is the first to do so, and captures the fds and pids in the object. */
	bool is_captured;
	bool is_sized;
	/* The length of the enclosing TYPE_SIZED, or NULL. */
	const struct expression *room;
};

void compiler_fail(struct compiler *compiler, const char *reason, const struct name *name);
op_index emit(struct compiler *compiler, const struct op *op);
/* For an op that is changed afterwards. */
op_index emit_unshared(struct compiler *compiler, const struct op *op);
uint8_t claim_register(struct context *context);
struct location field_location(struct location parent, const struct field *field);

/* Chooses where the expression's value will be. Call it before compiling what uses the value. */
struct operand place_expression(struct context *context, const struct expression *expression);
op_index compile_expression(struct context context, const struct expression *expression,
			    struct operand place, op_index next);
/* The same pair, for the integer or pointer at `here`. */
struct operand place_scalar(struct context *context);
op_index compile_scalar(const struct context *context, const struct type *type,
			struct operand place, op_index next);

struct op *op_at(const struct context *context, op_index index);
uint32_t limit_of(const struct context *context, const struct type *sequence);

typedef op_index compile_function(struct context context, const struct type *type, op_index next);
/* Follows what is in the object at `here`. */
compile_function compile_contents;
/* listed.c */
compile_function compile_bitset, compile_records, compile_interface;

#define LEFT(operand) .left = (operand).base, .offset = (operand).offset
#define RIGHT(operand) .right = (operand).base, .value = (operand).offset
#define CONSTANT(number) ((struct operand){ REGISTER_ZERO, number })
#define REGISTER(index) ((struct operand){ index, 0 })
#define EMIT(context, ...) emit((context).compiler, &(struct op){ __VA_ARGS__ })
