#include "strace/tree.h"

#include "base/memory.h"

/* Its id is `tree->newest`. */
static inline struct node *add_node(struct tree *tree)
{
	struct node *node = (struct node *)buffer_reserve(&tree->nodes, sizeof(*node));

	tree->nodes.size += sizeof(*node);
	tree->newest++;
	return node;
}

static void link_newest(struct tree *tree, bool is_changed)
{
	struct node *parent = node_at(tree, tree->open);

	if (is_changed && parent->last_child) {
		node_at(tree, parent->last_child)->changed = tree->newest;
		return;
	}
	*(parent->last_child ? &node_at(tree, parent->last_child)->next : &parent->first_child) =
		tree->newest;
	parent->last_child = tree->newest;
	parent->child_count++;
}

static void put(struct value_sink *sink, const struct value *value)
{
	struct tree *tree = container_of(sink, struct tree, sink);
	const struct type *type = value->type;
	struct node *node = add_node(tree);

	/* An initializer would clear it first, for every value of every event. */
	memset(&node->value + 1, 0, sizeof(*node) - sizeof(node->value));
	node->value = *value;
	node->parent = tree->open;
	/* A hook's types and words may be on its stack. */
	node->value.type = NULL;
	node->meaning = type->meaning;
	node->type_kind = type->kind;
	node->constants = type->constants;
	node->width = type->size;
	node->is_signed = type->is_signed;
	node->is_big_endian = type->is_big_endian;
	node->is_name = type->is_name;
	link_newest(tree, value->is_changed);
	if (value->kind >= VALUE_STRUCT) {
		tree->open = tree->newest;
	} else if (value->kind == VALUE_WORD) {
		node->word_offset = (uint32_t)tree->words.size;
		buffer_append(&tree->words, value->bytes, value->size);
	}
}

static void close_container(struct value_sink *sink, const struct value *value)
{
	struct tree *tree = container_of(sink, struct tree, sink);
	struct node *node = node_at(tree, tree->open);

	node->value.is_cut = value->is_cut;
	node->value.number = value->number;
	tree->open = node->parent;
}

void tree_init(struct tree *tree)
{
	*tree = (struct tree){ .sink = { put, close_container, .takes_complements = true,
					 .takes_unused = true } };
}

void tree_deinit(struct tree *tree)
{
	buffer_deinit(&tree->nodes);
	buffer_deinit(&tree->words);
}

void tree_clear(struct tree *tree)
{
	/* No node has the id NO_NODE. */
	tree->nodes.size = tree->words.size = 0;
	buffer_reserve(&tree->nodes, sizeof(struct node));
	tree->nodes.size = sizeof(struct node);
	tree->newest = NO_NODE;
}

node_id tree_add_root(struct tree *tree)
{
	*add_node(tree) = (struct node){ { VALUE_STRUCT } };
	return tree->open = tree->newest;
}

struct node *tree_child(const struct tree *tree, const struct node *parent, const char *name)
{
	for_each_child (child, tree, parent)
		if (child->value.name && child->value.name->text[0] == name[0] &&
		    !strcmp(child->value.name->text, name))
			return child;
	return NULL;
}

const char *node_bytes(const struct tree *tree, const struct node *node)
{
	return node->value.kind == VALUE_WORD ? tree->words.bytes + node->word_offset
					      : node->value.bytes;
}
