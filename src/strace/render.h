/* Prints a tree of values as strace would. */
#pragma once

#include "strace/options.h"
#include "strace/rules.h"
#include "strace/tree.h"

enum {
	TEMPLATES_PER_NODE = 64,
	DEEPEST_TEMPLATES = 4 * DEEPEST_NESTING,
	INTERRUPTION_SLOTS = 256
};

struct renderer {
	const struct strace_options *options;
	struct strace_rules rules;
	struct tree tree;
	struct buffer *out;
	const struct event *event;
	/* Roots: the event's values, and a struct that holds only the result. */
	node_id arguments, result;
	bool is_abbreviated, follows_pointers;
	/* Constants print by name, whatever -X says. */
	bool is_spelling;
	bool is_in_result;
	/* A recording's types could make rules lead to each other without end. */
	size_t templates_left;
	unsigned template_depth;
	/* While a call's arguments print: where in `out` its entry ends, and the names for -N. */
	size_t split;
	const char *argument_names;
	/* By tid, the calls that restart_syscall may resume, and the one that this event would. */
	struct interruption {
		uint32_t tid;
		const struct syscall *syscall;
	} interruptions[INTERRUPTION_SLOTS];
	const struct syscall *resumed;
};

#define NO_SPLIT SIZE_MAX

struct error *renderer_init(struct renderer *renderer, const struct strace_options *options);
void renderer_deinit(struct renderer *renderer);

/* Decodes a call or a signal. What follows prints from that, to `renderer->out`. */
void renderer_load(struct renderer *renderer, const struct event *event);
/* Returns the place in `out` up to which strace prints them at entry. */
size_t render_arguments(struct renderer *renderer);
/* For a call that succeeded. */
void render_result(struct renderer *renderer);
/* After render_arguments(): whether the call has outputs to show when it returns. */
bool has_second_half(struct renderer *renderer);
void render_siginfo(struct renderer *renderer);

/* For styles. render.c: a value by its rules, and with no rule of its own. */
void render_value(struct renderer *renderer, struct node *node);
void render_plain(struct renderer *renderer, struct node *node);
void render_comma(struct renderer *renderer);

static inline enum constant_style constant_style(const struct renderer *renderer)
{
	return renderer->is_spelling ? CONSTANTS_NAMED : renderer->options->constants;
}

/* scalar.c */
void render_integer(struct renderer *renderer, const struct node *node);
/* An enum or flags. With `notes_unknown`, a value that has no name gets a comment that says so. */
void render_constant(struct renderer *renderer, const struct node *node, bool notes_unknown);
void render_address(struct renderer *renderer, uint64_t address);
void render_string(struct renderer *renderer, const char *bytes, size_t size, enum hex_strings hex);
void print_bytes(struct buffer *out, const char *bytes, size_t size, enum hex_strings hex,
		 char closer);
/* The integer that the few bytes of a string or a bitset make. */
uint64_t word_of_bytes(const struct renderer *renderer, const struct value *value);
/* The integer without its sign. */
uint64_t node_bits(const struct node *node);

/* identity.c: what follows the number of an fd or a pid, and the whole of an interface's index. */
void render_identity(struct renderer *renderer, const struct node *node);
void render_interface(struct renderer *renderer, const struct node *node);
