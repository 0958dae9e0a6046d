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
	RULE_CACHE_SIZE = 1 << 11
};

struct strace_rules {
	struct arena arena;
	struct strace_rule *by_key;
	/* Names are interned, so their addresses spare most of the hashing. With two to a slot,
	 * a pair of busy keys cannot keep evicting each other. */
	struct cached_rule {
		const char *first, *second;
		const struct strace_rule *rule;
	} cache[RULE_CACHE_SIZE][2];
};

extern const struct description_file builtin_strace_rules[];

struct error *strace_rules_init(struct strace_rules *rules, const struct description_file *files);
void strace_rules_deinit(struct strace_rules *rules);

void cache_rule(const struct strace_rules *rules, const char *first, const char *separator,
		const char *second, struct cached_rule *cached);

/* The rule whose key is these three put together, or NULL. */
static inline const struct strace_rule *find_rule(struct strace_rules *rules, const char *first,
						  const char *separator, const char *second)
{
	uint64_t hash = ((uintptr_t)first * 31 + (uintptr_t)second) * 0x9e3779b97f4a7c15ULL;
	struct cached_rule *set = rules->cache[(hash >> 32) % RULE_CACHE_SIZE];

	if (__builtin_expect(set[0].first == first && set[0].second == second, true))
		return set[0].rule;
	if (set[1].first == first && set[1].second == second)
		return set[1].rule;
	set[1] = set[0];
	cache_rule(rules, first, separator, second, set);
	return set[0].rule;
}

/* template.c. Returns NULL, with what is wrong in `mistake`, if the text is no template. */
const struct piece *compile_template(struct arena *arena, const char *text, const char **mistake);
