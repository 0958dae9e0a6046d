#include "program/link.h"

#include "program/fetch.h"
#include "program/standard.h"
#include "wire/program.h"

/* Until they have a place, functions are called as helpers that follow those of calltap.h. */
enum {
	CALL_USER = HELPER_HIDE_SYSCALL + 1,
	CALL_FETCHER,
	CALL_ROUTINE,
};

enum {
	CONTEXT = BPF_REG_6,
	/* Where a syscall's tracepoint has these. A raw one's result is where the number would be.
	 */
	NUMBER_OFFSET = 8,
	CLASSIC_RESULT_OFFSET = 16,
};

static uint32_t emit_jump_if_zero(struct code *code)
{
	return code_emit(code, BPF_JMP32 | BPF_JEQ | BPF_K, BPF_REG_0, 0, 0, 0);
}

static void emit_syscall_hook(struct code *code, const struct linkage *linkage,
			      const struct program_hook *hook)
{
	bool is_exit = hook->kind == HOOK_EXIT;
	int call = -(int)sizeof(struct hooked_call);

	emit_frame_address(code, BPF_REG_1, call);
	EMIT_WITH(code, BPF_MOV, BPF_REG_2, (int32_t)hook->bit);
	EMIT_LOAD(code, BPF_DW, BPF_REG_3, CONTEXT,
		  is_exit && linkage->has_classic_hooks ? CLASSIC_RESULT_OFFSET : NUMBER_OFFSET);
	EMIT_CALL(code,
		  CALL_ROUTINE + (is_exit ? ROUTINE_BEGIN_EXIT_HOOK : ROUTINE_BEGIN_ENTER_HOOK));

	uint32_t if_unwanted = emit_jump_if_zero(code);

	emit_frame_address(code, BPF_REG_1, call);
	EMIT_MOVE(code, BPF_REG_2, CONTEXT);
	EMIT_CALL(code, CALL_USER);
	land_jump(code, if_unwanted);
}

/* Sets the parameters after `ctx`. */
static void emit_arguments(struct code *code, uint32_t count)
{
	int values = -8 * (int)count;

	if (!count) {
		EMIT_WITH(code, BPF_MOV, BPF_REG_2, 0);
		return;
	}
	EMIT_MOVE(code, BPF_REG_1, CONTEXT);
	emit_frame_address(code, BPF_REG_2, values);
	EMIT_CALL(code, CALL_FETCHER);
	EMIT_MOVE(code, BPF_REG_2, BPF_REG_0);
	for (int i = 0; i < (int)count; i++)
		EMIT_LOAD(code, BPF_DW, BPF_REG_3 + i, BPF_REG_10, values + 8 * i);
}

static void emit_point_hook(struct code *code, const struct linkage *linkage,
			    const struct program_hook *hook)
{
	EMIT_CALL(code, CALL_ROUTINE + ROUTINE_IS_TARGET);

	uint32_t if_unwanted = emit_jump_if_zero(code);

	if (hook->kind == HOOK_PROBE)
		emit_arguments(code, hook->fetched_count);
	EMIT_MOVE(code, BPF_REG_1, CONTEXT);
	EMIT_CALL(code, CALL_USER);
	if (hook->kind != HOOK_STANDARD) {
		uint32_t if_dropped = emit_jump_if_zero(code);

		EMIT_MOVE(code, BPF_REG_1, CONTEXT);
		EMIT_CALL(code,
			  CALL_ROUTINE + (is_on_uprobe(linkage, hook) ? ROUTINE_KEEP_USER_HIT
								      : ROUTINE_KEEP_KERNEL_HIT));
		land_jump(code, if_dropped);
	}
	land_jump(code, if_unwanted);
}

static void emit_entry(struct linked_hook *linked, const struct linkage *linkage,
		       const struct program_hook *hook)
{
	struct code *code = &linked->code;

	begin_function(code);
	EMIT_MOVE(code, CONTEXT, BPF_REG_1);
	if (hook->kind <= HOOK_EXIT)
		emit_syscall_hook(code, linkage, hook);
	else
		emit_point_hook(code, linkage, hook);
	/* A classic tracepoint's program that returns 0 hides the event from other listeners. */
	EMIT_WITH(code, BPF_MOV, BPF_REG_0, linked->type == BPF_PROG_TYPE_TRACEPOINT);
	EMIT_EXIT(code);
}

static bool calls(const struct code *code, int32_t helper)
{
	for (uint32_t index = 0; index < code_length(code); index++)
		if (is_helper_call(code_at(code, index), helper))
			return true;
	return false;
}

static void link_calls(struct code *code, int32_t helper, uint32_t function)
{
	for (uint32_t index = 0; index < code_length(code); index++)
		if (is_helper_call(code_at(code, index), helper))
			link_call(code, index, function);
}

/* The verifier refuses a function that nothing calls. */
static void link_routine(struct code *code, const struct linkage *linkage, int32_t helper,
			 enum routine routine)
{
	if (calls(code, helper))
		link_calls(
			code, helper,
			code_append(code, &linkage->routines->each[routine], linkage->type_shift));
}

static bool can_be_braked(const struct linkage *linkage, const struct program_hook *hook)
{
	return hook->kind <= HOOK_EXIT || is_on_uprobe(linkage, hook) ||
	       (hook->standard && hook->standard->flags & STANDARD_IN_USER);
}

struct error *link_hook(const struct linkage *linkage, const struct program_hook *hook,
			const struct code *user, struct linked_hook *linked)
{
	struct code *code = &linked->code;

	if (hook->kind > HOOK_EXIT && calls(user, HELPER_HIDE_SYSCALL))
		return failure("only a syscall's hook can call hide_syscall(); a filter drops its "
			       "event by returning 0");
	emit_entry(linked, linkage, hook);
	linked->user_start = code_append(code, user, 0);
	linked->user_end = code_length(code);
	link_calls(code, CALL_USER, linked->user_start);
	if (hook->fetched_count) {
		link_calls(code, CALL_FETCHER, code_length(code));
		TRY(emit_fetcher(code, linkage->sites + hook->first_site, hook->first_site,
				 hook->site_count, hook->fetched_count));
	}
	link_routine(code, linkage, HELPER_HIDE_SYSCALL, ROUTINE_HIDE_SYSCALL);
	link_routine(code, linkage, HELPER_PRINT,
		     can_be_braked(linkage, hook) ? ROUTINE_PRINT_IN_TASK
						  : ROUTINE_PRINT_IN_KERNEL);
	for (int routine = 0; routine < ROUTINE_COUNT; routine++)
		link_routine(code, linkage, CALL_ROUTINE + routine, routine);
	return NULL;
}
