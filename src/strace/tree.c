#include "strace/tree.h"

#include "base/memory.h"

static inline node_id add_node(struct tree *tree, const struct value *value)
{
	struct node *node = (struct node *)buffer_reserve(&tree->nodes, sizeof(*node));
	node_id id = (node_id)BUFFER_COUNT(&tree->nodes, struct node);

	*node = (struct node){ .value = *value, .parent = tree->open };
	tree->nodes.size += sizeof(*node);
	return id;
}

static void link_node(struct tree *tree, node_id id)
{
	struct node *parent = node_at(tree, tree->open);

	if (node_at(tree, id)->value.is_changed && parent->last_child) {
		node_at(tree, parent->last_child)->changed = id;
		return;
	}
	*(parent->last_child ? &node_at(tree, parent->last_child)->next : &parent->first_child) =
		id;
	parent->last_child = id;
	parent->child_count++;
}

static void put(struct value_sink *sink, const struct value *value)
{
	struct tree *tree = container_of(sink, struct tree, sink);
	node_id id = add_node(tree, value);
	struct node *node = node_at(tree, id);

	/* A hook's types and words may be on its stack. */
	node->value.type = NULL;
	node->meaning = value->type->meaning;
	node->type_kind = value->type->kind;
	node->constants = value->type->constants;
	node->width = value->type->size;
	node->is_signed = value->type->is_signed;
	node->is_big_endian = value->type->is_big_endian;
	node->is_name = value->type->is_name;
	if (value->kind == VALUE_WORD) {
		node->word_offset = (uint32_t)tree->words.size;
		buffer_append(&tree->words, value->bytes, value->size);
	}
	link_node(tree, id);
	if (value->kind >= VALUE_STRUCT)
		tree->open = id;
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
}

node_id tree_add_root(struct tree *tree)
{
	tree->open = NO_NODE;
	return tree->open = add_node(tree, &(struct value){ VALUE_STRUCT });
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
