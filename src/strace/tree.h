/*
 * One event's values, kept until all have come: strace reorders them, and shows some after the
 * result. The memory is used again for each event.
 */
#pragma once

#include "base/buffer.h"
#include "type/value.h"

/* An index into the tree. */
typedef uint32_t node_id;
enum {
	NO_NODE = 0
};

struct node {
	/* Its `type` is gone, and so are a word's `bytes`: use the members below. */
	struct value value;
	enum meaning meaning;
	enum type_kind type_kind;
	const struct constant_set *constants;
	uint32_t width;
	bool is_signed, is_big_endian;
	bool is_name;
	/* A template has named it. */
	bool is_used;
	uint32_t word_offset;
	node_id parent, first_child, last_child, next;
	/* What the call made of it. */
	node_id changed;
	uint32_t child_count;
};

struct tree {
	struct value_sink sink;
	struct buffer nodes;
	struct buffer words;
	node_id open, newest;
};

void tree_init(struct tree *tree);
void tree_deinit(struct tree *tree);

/* Forgets all nodes. */
void tree_clear(struct tree *tree);
/* Starts a struct with no parent, which gets the values that follow. */
node_id tree_add_root(struct tree *tree);

static inline struct node *node_at(const struct tree *tree, node_id id)
{
	return &BUFFER_ELEMENTS(&tree->nodes, struct node)[id];
}

/* NULL for NO_NODE. Nodes stay in place once the last value has come. */
static inline struct node *node_or_null(const struct tree *tree, node_id id)
{
	return id == NO_NODE ? NULL : node_at(tree, id);
}

#define for_each_child(child, tree, parent)                                         \
	for (struct node *child = node_or_null(tree, (parent)->first_child); child; \
	     (child) = node_or_null(tree, (child)->next))

struct node *tree_child(const struct tree *tree, const struct node *parent, const char *name);
/* The bytes of a string, a word, or the name beside an fd or a pid. */
const char *node_bytes(const struct tree *tree, const struct node *node);
