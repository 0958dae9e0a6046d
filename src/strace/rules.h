/* The files of syscalls/strace/, compiled. docs/strace-rules.md has their language. */
#pragma once

#include <uthash.h>

#include "abi/abi.h"
#include "base/arena.h"

struct renderer;
struct node;
typedef void style_function(struct renderer *renderer, struct node *node);

enum piece_kind {
	PIECE_TEXT,
	PIECE_VALUE,
	PIECE_LABELLED,
	PIECE_SKIP,
	PIECE_TEST,
	PIECE_SPELLING,
	PIECE_EACH,
	PIECE_VERBOSE_TEST,
	PIECE_CHOICE,
	PIECE_REST,
	PIECE_SET_FIELDS,
	PIECE_COMMENT,
	PIECE_COMMA,
	PIECE_SPLIT,
};

enum {
	LONGEST_REFERENCE = 4
};

struct piece {
	enum piece_kind kind;
	const struct piece *next;
	/* The text, the constants that a test compares with, or the last field of the rest. */
	struct name text;
	/* Which value: these names, one inside the other. None: the value that the rule is for. */
	const char *path[LONGEST_REFERENCE + 1];
	/* Or which of the call's registers, from 1. */
	uint8_t register_number;
	bool wants_changed;
	/* With `mask`, the part of an integer that is wanted. */
	uint8_t shift;
	style_function *style;
	/* A test asks only whether a pointer was followed. */
	bool wants_contents;
	bool is_negated, has_comparison;
	uint64_t mask, number;
	/* What a choice or a loop prints, and the choice to try after this one. */
	const struct piece *body, *alternative;
};

struct strace_rule {
	/* "TYPE", "OWNER.FIELD", "SYSCALL()", "SYSCALL->" or "SYSCALL names". */
	const char *key;
	const struct piece *template;
	/* NULL to keep the field's own. For `names`, all of them, with spaces between. */
	const char *label;
	bool is_hidden;
	UT_hash_handle hh;
};

enum {
	RULE_CACHE_SIZE = 1 << 12
};

struct strace_rules {
	struct arena arena;
	struct strace_rule *by_key;
	/* Names are interned, so their addresses spare most of the hashing. */
	struct cached_rule {
		const char *first, *second;
		const struct strace_rule *rule;
	} cache[RULE_CACHE_SIZE];
};

extern const struct description_file builtin_strace_rules[];

struct error *strace_rules_init(struct strace_rules *rules, const struct description_file *files);
void strace_rules_deinit(struct strace_rules *rules);

/* The rule whose key is these three put together, or NULL. */
const struct strace_rule *find_rule(struct strace_rules *rules, const char *first,
				    const char *separator, const char *second);

/* template.c. Returns NULL, with what is wrong in `mistake`, if the text is no template. */
const struct piece *compile_template(struct arena *arena, const char *text, const char **mistake);
