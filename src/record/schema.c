#include "record/schema.h"

#include <stdio.h>
#include <sys/param.h>
#include <uthash.h>

#include "base/memory.h"

enum {
	LONGEST_NAME = 1 << 16,
	MOST_ELEMENTS = 1 << 20,
	LARGEST_ARENA = 256 << 20,
};

/* A reference is one of these, or the id of an earlier node above them. So there are no cycles. */
enum {
	REFERENCE_NULL,
	REFERENCE_NEW,
	REFERENCE_FIRST_ID
};

/* A kind of object. `code` gets a pointer to one. */
struct shape {
	size_t size;
	void (*code)(struct schema *schema, void *object);
};

/* An object that stands once, however many others refer to it. */
struct node {
	const void *object;
	const struct shape *shape;
	uint32_t id;
	struct extent extent;
	UT_hash_handle hh;
};

struct cgroup {
	uint64_t id;
	UT_hash_handle hh;
	char path[];
};

static const struct shape type_shape, expression_shape;

#define CODE(schema, member, most)                                          \
	((schema)->in ? (void)((member) = take_at_most((schema)->in, most)) \
		      : put_varint((schema)->out, member))

#define CODE_REFERENCE(schema, member, shape)                          \
	((schema)->in ? (void)((member) = take_node(schema, &(shape))) \
		      : put_node(schema, member, &(shape)))

#define CODE_ARRAY(schema, member, count, shape)                                  \
	((schema)->in ? (void)((member) = take_array(schema, &(count), &(shape))) \
		      : put_array(schema, member, count, &(shape)))

/* Runs a function of check.h on what has just been read. */
#define CHECK(schema, call)                                                                \
	do {                                                                               \
		const char *fault_ = (schema)->in && !(schema)->in->fault ? (call) : NULL; \
		if (fault_)                                                                \
			cursor_fail((schema)->in, fault_);                                 \
	} while (0)

static void *make_room(struct schema *schema, size_t size)
{
	schema->arena_size += size;
	CHECK(schema, schema->arena_size > LARGEST_ARENA ? "its types take too much memory" : NULL);
	return arena_allocate(&schema->arena, size);
}

static void put_node(struct schema *schema, const void *object, const struct shape *shape)
{
	struct node *node;

	HASH_FIND_PTR(schema->by_address, &object, node);
	if (node || !object) {
		put_varint(schema->out, node ? REFERENCE_FIRST_ID + node->id : REFERENCE_NULL);
		return;
	}
	put_varint(schema->out, REFERENCE_NEW);
	shape->code(schema, (void *)object);
	node = make_room(schema, sizeof(*node));
	node->object = object;
	node->id = HASH_COUNT(schema->by_address);
	HASH_ADD_PTR(schema->by_address, object, node);
}

static const struct node *take_new_node(struct schema *schema, const struct shape *shape)
{
	struct node *node = make_room(schema, sizeof(*node));
	void *object = make_room(schema, shape->size);
	struct extent siblings = schema->children;

	schema->children = (struct extent){ 0 };
	schema->depth++;
	CHECK(schema, check_extent(&(struct extent){ .height = schema->depth }));
	shape->code(schema, object);
	schema->depth--;

	*node = (struct node){ object, shape, .extent = schema->children };
	node->extent.height++;
	schema->children = siblings;
	CHECK(schema, check_extent(&node->extent));
	buffer_append(&schema->by_id, &node, sizeof(struct node *));
	return node;
}

static const void *take_node(struct schema *schema, const struct shape *shape)
{
	size_t count = BUFFER_COUNT(&schema->by_id, struct node *);
	uint64_t reference = take_at_most(schema->in, REFERENCE_FIRST_ID + count - 1);

	if (reference == REFERENCE_NULL)
		return NULL;

	const struct node *node =
		reference == REFERENCE_NEW
			? take_new_node(schema, shape)
			: BUFFER_ELEMENTS(&schema->by_id,
					  struct node *)[reference - REFERENCE_FIRST_ID];
	if (node->shape != shape) {
		cursor_fail(schema->in, "a reference leads to the wrong kind of thing");
		return NULL;
	}
	schema->children.height = MAX(schema->children.height, node->extent.height);
	schema->children.nesting = MAX(schema->children.nesting, node->extent.nesting);
	schema->children.terms += node->extent.terms;
	return node->object;
}

static void code_elements(struct schema *schema, char *elements, uint32_t count,
			  const struct shape *shape)
{
	for (size_t i = 0; i < count; i++)
		shape->code(schema, elements + i * shape->size);
}

static void put_array(struct schema *schema, const void *elements, uint32_t count,
		      const struct shape *shape)
{
	put_varint(schema->out, count);
	code_elements(schema, (char *)elements, count, shape);
}

static const void *take_array(struct schema *schema, uint32_t *count, const struct shape *shape)
{
	*count = (uint32_t)take_count(schema->in, MOST_ELEMENTS);

	void *elements = make_room(schema, *count * shape->size);
	code_elements(schema, elements, *count, shape);
	return elements;
}

static void put_text(struct schema *schema, const char *text, size_t length)
{
	put_varint(schema->out, length);
	buffer_append(schema->out, length ? text : "", length);
}

static void code_chars(struct schema *schema, char *chars, size_t size)
{
	if (schema->in)
		take_bytes(schema->in, chars, take_count(schema->in, size - 1));
	else
		put_text(schema, chars, strnlen(chars, size - 1));
}

static void code_name(struct schema *schema, void *object)
{
	struct name *name = object;

	if (!schema->in) {
		put_text(schema, name->text, MIN(name->length, LONGEST_NAME));
		return;
	}

	size_t length = take_count(schema->in, LONGEST_NAME);
	char *text = make_room(schema, length + 1);

	take_bytes(schema->in, text, length);
	make_name_safe(text, length);
	*name = (struct name){ text, length };
}

static const struct shape name_shape = { sizeof(struct name), code_name };

/* It is mostly the end of the full name, and is then given as how much of that to skip, plus 1. */
static void code_short_name(struct schema *schema, struct constant *constant)
{
	const struct name *name = &constant->name;
	size_t skipped = name->length - constant->short_name.length;
	bool is_ending = !schema->in && skipped <= name->length && name->length <= LONGEST_NAME &&
			 !memcmp(name->text + skipped, constant->short_name.text,
				 constant->short_name.length);
	size_t code = is_ending ? skipped + 1 : 0;

	CODE(schema, code, name->length + 1);
	if (!code)
		code_name(schema, &constant->short_name);
	else if (schema->in)
		constant->short_name =
			(struct name){ name->text + code - 1, name->length - (code - 1) };
}

static void code_constant(struct schema *schema, void *object)
{
	struct constant *constant = object;

	code_name(schema, &constant->name);
	code_short_name(schema, constant);
	CODE(schema, constant->value, UINT64_MAX);
	CODE(schema, constant->mask, UINT64_MAX);
}

static void code_constant_set(struct schema *schema, void *object)
{
	static const struct shape constant_shape = { sizeof(struct constant), code_constant };
	struct constant_set *set = object;

	CODE_ARRAY(schema, set->constants, set->count, constant_shape);
	CODE_REFERENCE(schema, set->prefix, name_shape);
	CODE(schema, set->radix, UINT8_MAX);
	CODE(schema, set->is_verbose, true);
	CHECK(schema, check_constant_set(set));
}

static void code_expression(struct schema *schema, void *object)
{
	struct expression *expression = object;

	CODE(schema, expression->kind, LAST_EXPRESSION_KIND);
	CODE(schema, expression->operation, OP_MAX);
	CODE(schema, expression->value, UINT64_MAX);
	CODE_REFERENCE(schema, expression->name, name_shape);
	CODE_REFERENCE(schema, expression->type, type_shape);
	CODE_REFERENCE(schema, expression->left, expression_shape);
	CODE_REFERENCE(schema, expression->right, expression_shape);
	CHECK(schema, check_expression(expression, &schema->children));
}

static const struct shape expression_shape = { sizeof(struct expression), code_expression };

static void code_field(struct schema *schema, void *object)
{
	struct field *field = object;

	CODE_REFERENCE(schema, field->name, name_shape);
	CODE_REFERENCE(schema, field->type, type_shape);
	CODE(schema, field->offset, UINT32_MAX);
	CODE(schema, field->bit_shift, 63);
	CODE(schema, field->bit_size, 64);
	CODE(schema, field->is_result, true);
}

static void code_case(struct schema *schema, void *object)
{
	struct switch_case *switch_case = object;

	CODE(schema, switch_case->value, UINT32_MAX);
	CODE_REFERENCE(schema, switch_case->type, type_shape);
}

static void code_type(struct schema *schema, void *object)
{
	static const struct shape set_shape = { sizeof(struct constant_set), code_constant_set },
				  field_shape = { sizeof(struct field), code_field },
				  case_shape = { sizeof(struct switch_case), code_case };
	struct type *type = object;

	CODE(schema, type->kind, LAST_TYPE_KIND);
	CODE(schema, type->size, UINT32_MAX);
	CODE(schema, type->alignment, UINT32_MAX);
	CODE(schema, type->has_output, true);
	CODE(schema, type->shows_zero, true);
	CODE(schema, type->is_tagged, true);
	CODE(schema, type->is_signed, true);
	CODE(schema, type->is_big_endian, true);
	CODE(schema, type->is_name, true);
	CODE(schema, type->is_place, true);
	CODE(schema, type->is_written_regardless, true);
	CODE(schema, type->meaning, LAST_MEANING);
	CODE(schema, type->direction, LAST_DIRECTION);
	CODE(schema, type->parameter, UINT32_MAX);
	CODE_REFERENCE(schema, type->name, name_shape);
	CODE_REFERENCE(schema, type->constants, set_shape);
	CODE_REFERENCE(schema, type->inner, type_shape);
	CODE_REFERENCE(schema, type->length, expression_shape);
	if (type->kind == TYPE_STRUCT)
		CODE_ARRAY(schema, type->fields, type->count, field_shape);
	else if (type->kind == TYPE_SWITCH)
		CODE_ARRAY(schema, type->cases, type->count, case_shape);
	CHECK(schema, check_type(type, &schema->children));
}

static const struct shape type_shape = { sizeof(struct type), code_type };

static void code_syscall_members(struct schema *schema, void *object)
{
	struct syscall *syscall = object;

	code_name(schema, &syscall->name);
	CODE_REFERENCE(schema, syscall->parameters, type_shape);
	CODE_REFERENCE(schema, syscall->result, type_shape);
	CODE(schema, syscall->classes, UINT32_MAX);
	CODE(schema, syscall->waits, true);
	CHECK(schema, check_syscall(syscall));
}

void code_syscall(struct schema *schema, const struct syscall **syscall)
{
	static const struct shape shape = { sizeof(struct syscall), code_syscall_members };

	CODE_REFERENCE(schema, *syscall, shape);
	CHECK(schema, *syscall ? NULL : "a syscall is missing");
}

void code_abi(struct schema *schema, struct abi *abi)
{
	code_syscall(schema, &abi->unknown);
	CODE_REFERENCE(schema, abi->signal, type_shape);
	CODE_REFERENCE(schema, abi->siginfo, type_shape);
	CODE_REFERENCE(schema, abi->netlink_protocol, type_shape);
	CHECK(schema, check_abi(abi));
}

static void code_point(struct schema *schema, void *object)
{
	struct point *point = object;

	CODE(schema, point->kind, LAST_POINT_KIND);
	code_name(schema, &point->name);
	CODE_REFERENCE(schema, point->parameters, type_shape);
	CHECK(schema, check_point(point));
}

void code_opening(struct schema *schema, struct opening *opening)
{
	static const struct shape point_shape = { sizeof(struct point), code_point };
	struct utsname *system = &opening->info.system;

	code_chars(schema, system->sysname, sizeof(system->sysname));
	code_chars(schema, system->nodename, sizeof(system->nodename));
	code_chars(schema, system->release, sizeof(system->release));
	code_chars(schema, system->version, sizeof(system->version));
	code_chars(schema, system->machine, sizeof(system->machine));
	code_chars(schema, opening->time_zone, sizeof(opening->time_zone));
	CODE(schema, opening->info.native_abi, ABI_COUNT - 1);
	CODE(schema, opening->info.start_time, UINT64_MAX);
	CODE(schema, opening->info.start_wall_time, UINT64_MAX);
	CODE(schema, opening->string_limit, LARGEST_STRING_LIMIT);
	CODE(schema, opening->details, UINT32_MAX);
	CODE_ARRAY(schema, opening->points, opening->point_count, point_shape);
}

void code_cgroup(struct schema *schema, uint64_t id, const char *path)
{
	char coded[PATH_MAX] = "";

	snprintf(coded, sizeof(coded), "%s", path);
	code_chars(schema, coded, sizeof(coded));
	CHECK(schema, schema_cgroup_path(schema, id) ? "a cgroup is defined twice" : NULL);

	struct cgroup *cgroup = make_room(schema, sizeof(*cgroup) + strlen(coded) + 1);
	cgroup->id = id;
	memcpy(cgroup->path, coded, strlen(coded) + 1);
	HASH_ADD(hh, schema->cgroups, id, sizeof(id), cgroup);
}

const char *schema_cgroup_path(const struct schema *schema, uint64_t id)
{
	const struct cgroup *cgroup;

	HASH_FIND(hh, schema->cgroups, &id, sizeof(id), cgroup);
	return cgroup ? cgroup->path : NULL;
}

void schema_deinit(struct schema *schema)
{
	HASH_CLEAR(hh, schema->cgroups);
	HASH_CLEAR(hh, schema->by_address);
	buffer_deinit(&schema->by_id);
	arena_deinit(&schema->arena);
}
