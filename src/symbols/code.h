/* This machine's instructions: where each starts, and where it leads. */
#pragma once

#include "symbols/binary.h"

enum flow {
	FLOW_ON,
	FLOW_RETURN,
	FLOW_JUMP,     /* to `target` */
	FLOW_BRANCH,   /* to `target`, or on */
	FLOW_INDIRECT, /* to where a register or memory says, which is not a switch's table */
	FLOW_MAYBE_RETURN,
};

struct instruction {
	uint64_t address;
	enum flow flow;
	/* With FLOW_ON, an address that it takes, or 0. */
	uint64_t target;
	bool is_call, writes_only_vectors;
};

/* The kernel takes x86's VEX and EVEX instructions for others, and may run them wrongly. */
bool is_vector_encoded_at(const struct binary *binary, uint64_t address);

/* Whether it is one of the branches that compilers emit for s390x, a direct call aside. */
bool is_s390x_branch_at(const struct binary *binary, uint64_t address);

/* Appends struct instruction. Returns the address up to which the code could be decoded. */
uint64_t code_decode(const struct binary *binary, uint64_t start, uint64_t end,
		     struct buffer *instructions);
