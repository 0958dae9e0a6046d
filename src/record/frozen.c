/*
 * What recordings depend on. If the build stops here, a change would spoil them: see "Changing it"
 * in docs/recording-format.md.
 */
#include "record/schema.h"

/* Recordings hold these by number. Each is the last of its enum, and so stands for all before it.
 */
#define FROZEN(name, number) \
	_Static_assert((name) == (number), #name " has another number in recordings")

FROZEN(TYPE_HOOK, 15);
FROZEN(MEANING_FLOAT, 9);
FROZEN(DIRECTION_UPDATE, 4);
FROZEN(EXPRESSION_BINARY, 8);
FROZEN(OP_MAX, 9);
FROZEN(POINT_VARIABLE, 4);
FROZEN(ABI_FOREIGN, 4);
FROZEN(RING_OPERATION_SLOT, 576);
FROZEN(UNKNOWN_SLOT, 578);
FROZEN(VIEW_CONTINUED, 2);
FROZEN(RECORD_POINT, 5);
FROZEN(CHUNK_PATH, 11);
FROZEN(CHUNK_FD, 12);
FROZEN(CHUNK_FAULT, 2);
FROZEN(sizeof(struct file_details), 168);

/* These initializers give every member that recordings know of, so a new one is an error. */
#pragma GCC diagnostic error "-Wmissing-field-initializers"
#define RECORDED(tag, ...) _Static_assert(sizeof((struct tag){ __VA_ARGS__ }), #tag)

RECORDED(constant, { 0 }, { 0 }, 0, 0);
RECORDED(constant_set, 0, 0, 0, 0, 0);
RECORDED(expression, 0, 0, 0, 0, 0, 0, 0);
RECORDED(field, 0, 0, 0, 0, 0, 0);
RECORDED(switch_case, 0, 0);
RECORDED(type, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, { 0 }, 0, 0, 0, { 0 });
RECORDED(syscall, { 0 }, 0, 0, 0, 0);
RECORDED(abi, 0, { 0 }, 0, 0, 0, 0, 0);
RECORDED(point, 0, { 0 }, 0);
RECORDED(trace_info, { .sysname = "" }, 0, 0, 0);
RECORDED(event, 0, 0, 0, 0, 0, 0, 0);
RECORDED(record, 0, 0, 0, 0, 0, 0, 0, { 0 });
RECORDED(call_record, { 0 }, 0, 0, 0, 0, { 0 });
RECORDED(signal_record, { 0 }, { { 0 } }, 0);
RECORDED(exit_record, { 0 }, 0, 0);
RECORDED(losses, 0, 0);
