/* Splits descriptions into tokens. */
#pragma once

#include <uthash.h>

#include "abi/abi.h"
#include "base/arena.h"
#include "base/buffer.h"

enum token_kind {
	TOKEN_END, /* stands between declarations */
	TOKEN_WORD,
	TOKEN_NUMBER,
	TOKEN_PUNCTUATION,
};

struct token {
	uint8_t kind;
	uint8_t file;
	uint32_t line;
	union {
		struct symbol *symbol;
		uint64_t number;
	};
};

/* A declaration is found first, and built when something needs it. */
struct binding {
	const struct token *source;
	bool is_abi_specific;
	bool is_being_built;
	bool is_built;
	union {
		const struct type *type;
		const struct syscall *syscall;
		uint64_t value;
	};
};

enum namespace {
	NAMESPACE_TYPE,
	NAMESPACE_CONSTANT,
	NAMESPACE_SYSCALL,
	NAMESPACE_COUNT
};

struct symbol {
	struct name name;
	struct binding bindings[NAMESPACE_COUNT];
	UT_hash_handle hh;
};

struct lexer {
	struct arena arena;
	struct symbol *symbols;
	struct buffer tokens;
};

struct symbol *lexer_intern(struct lexer *lexer, const char *text, size_t length);
void lexer_scan(struct lexer *lexer, const char *text, uint8_t file);
void lexer_deinit(struct lexer *lexer);
