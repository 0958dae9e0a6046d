#include "host_capture.h"

#include <sys/socket.h>

#include "bpf/point_interpreter.h"
#include "event/flatten.h"
#include "unit.h"

static struct plans plans;
static struct buffer sent;
static uintptr_t readable_start, readable_end;

void host_capture_confine(const void *start, size_t size)
{
	readable_start = (uintptr_t)start;
	readable_end = readable_start + size;
}

INLINE const struct op *plan_op(__u32 index)
{
	assert_in_range(index, 1, BUFFER_COUNT(&plans.ops, struct op) - 1);
	return &BUFFER_ELEMENTS(&plans.ops, struct op)[index];
}

INLINE long read_memory(const struct run *run, void *to, __u64 size, __u64 address)
{
	(void)run;
	if (address < readable_start || address > readable_end || size > readable_end - address)
		return -1;
	memcpy(to, (const void *)address, size);
	return 0;
}

/* Like a hook that meets a page that is not faulted in. */
INLINE long read_string(const struct run *run, void *to, __u64 size, __u64 address)
{
	return address % 2 || read_memory(run, to, size, address) ? -1 : measure_string(to, size);
}

INLINE long measure_string(void *string, __u64 size)
{
	return (long)strnlen(string, size - 1) + 1;
}

INLINE bool send_part(struct capture *capture)
{
	buffer_append(&sent, capture->chunks, capture->used);
	capture->used = 0;
	return true;
}

/* Each fd is on the pipe with its own number, and each process has one name. */
INLINE void capture_fd(const struct run *run, __u64 key)
{
	enum {
		PIPEFS_MAGIC = 0x50495045
	};
	struct file_identity pipe = { (__u32)key, PIPEFS_MAGIC, FILE_PSEUDO };
	struct chunk *chunk = begin_chunk(run->capture, CHUNK_FD, key);

	memcpy(chunk->bytes, &pipe, sizeof(pipe));
	end_chunk(run->capture, chunk, sizeof(pipe), CHUNK_WHOLE);
}

INLINE void capture_comm(const struct run *run, __u64 key)
{
	struct chunk *chunk = begin_chunk(run->capture, CHUNK_COMM, key);

	chunk->bytes[0] = 'p';
	end_chunk(run->capture, chunk, 1, CHUNK_WHOLE);
}

INLINE void capture_interfaces(const struct run *run)
{
	struct chunk *chunk = begin_chunk(run->capture, CHUNK_INTERFACE, 1);

	memcpy(chunk->bytes, "lo", strlen("lo"));
	end_chunk(run->capture, chunk, strlen("lo"), CHUNK_WHOLE);
}

/* The fds from 100 on are netlink sockets, of the protocols from 0 on. */
INLINE __u32 socket_kind(const struct run *run, __u32 fd)
{
	(void)run;
	return fd >= 100 && fd < 132 ? SOCKET_KIND(AF_NETLINK, fd - 100) : 0;
}

static void run_plan(struct capture *capture, uint16_t first_op, enum chunk_kind kind)
{
	plan_start(capture, first_op, kind);
	for (bool is_done = first_op == PLAN_END; !is_done;)
		is_done = capture->record.head.kind == RECORD_POINT
				  ? point_step(&(struct run){ capture })
				  : plan_step(&(struct run){ capture });
	send_part(capture);
}

static void write_captured(const struct call_record *record, struct event event,
			   struct format *format, struct buffer *out)
{
	AUTO_BUFFER struct buffer flat = { 0 };
	struct path_cache cache = { 0 };

	BUFFER_PUSH(&flat, *record);
	flatten_chunks(&cache, sent.bytes, sent.size, &flat);
	/* Without spare room after it, a sanitizer sees any read past the end. */
	flat.bytes = reallocate(flat.bytes, flat.size);
	event.record = (void *)flat.bytes;
	event.size = flat.size;
	format->write(format, &event, out);
	path_cache_deinit(&cache);
	buffer_deinit(&sent);
	plans_deinit(&plans);
}

void host_hit(const struct site *site, const void *context, const struct limits *limits,
	      struct format *format, struct buffer *out)
{
	struct capture capture = { .registers[REGISTER_CONTEXT] = (uintptr_t)context,
				   .record.head = { RECORD_POINT, .flags = CALL_RETURNED } };
	uint16_t first_op;

	plans_init(&plans, limits);
	assert_ok(plans_add_site(&plans, site, &first_op));
	run_plan(&capture, first_op, CHUNK_INPUT);
	write_captured(&capture.record, (struct event){ .point = &site->point }, format, out);
}

void host_trace(const struct host_call *call, const struct limits *limits, struct format *format,
		struct buffer *out)
{
	struct call_record record = { .head.flags = CALL_RETURNED, .result = call->result };
	struct capture capture = { .registers[REGISTER_RESULT] = (__u64)call->result };
	uint16_t first_ops[PHASE_COUNT];

	record.head.abi = abi_id_of(call->abi);
	while (record.slot < UNKNOWN_SLOT && call->abi->syscalls[record.slot] != call->syscall)
		record.slot++;
	plans_init(&plans, limits);
	assert_ok(plans_add_syscall(&plans, call->syscall, first_ops));
	memcpy(record.arguments, call->arguments, sizeof(record.arguments));
	memcpy(capture.registers, call->arguments, sizeof(record.arguments));

	run_plan(&capture, first_ops[PHASE_ENTRY], CHUNK_INPUT);
	if (call->act)
		call->act();
	run_plan(&capture, first_ops[is_error(call->result) ? PHASE_FAILURE : PHASE_SUCCESS],
		 CHUNK_OUTPUT);
	write_captured(&record, (struct event){ .abi = call->abi, call->syscall }, format, out);
}
