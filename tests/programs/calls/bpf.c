/* Nothing here is attached or pinned: each object ends with the process. */
#include <linux/bpf.h>
#include <stdint.h>

#include "expect.h"

#define POINTER(object) ((uintptr_t)(object))
#define END_OF(field) (offsetof(union bpf_attr, field) + sizeof(((union bpf_attr *)0)->field))

enum {
	TOKEN_CREATE = 36,
	COMMON_ATTRS = 1 << 16,
	NO_ID = INT32_MAX - 1,
};

/* Passes only the first `size` bytes, which end where their page does. */
static int command(int number, union bpf_attr attr, size_t size, const char *name,
		   const char *shown)
{
	int result = (int)TRACED(bpf, number, at_page_end(&attr, size), size);

	EXPECT("cmd: %s, uattr: { %s }, size: %zu", name, shown, size);
	return result;
}

#define COMMAND(name, last, shown, ...) \
	command(BPF_##name, (union bpf_attr){ __VA_ARGS__ }, END_OF(last), #name, shown)

static void maps(void)
{
	uint32_t key = 1, value = 2, info[10] = { 0 };
	int map = COMMAND(MAP_CREATE, btf_fd,
			  "map_type: HASH, key_size: 4, value_size: 4, max_entries: 8, "
			  "map_flags: NO_PREALLOC, map_name: \"counts\"",
			  .map_type = BPF_MAP_TYPE_HASH, .key_size = 4, .value_size = 4,
			  .max_entries = 8, .map_flags = BPF_F_NO_PREALLOC, .map_name = "counts");

	REQUIRE(map >= 0);
	COMMAND(MAP_UPDATE_ELEM, flags,
		text("map_fd: %s, key: %p, value: %p, flags: NOEXIST", fd_text(map), &key, &value),
		.map_fd = map, .key = POINTER(&key), .value = POINTER(&value),
		.flags = BPF_NOEXIST);
	COMMAND(MAP_GET_NEXT_KEY, next_key, text("map_fd: %s, next_key: %p", fd_text(map), &key),
		.map_fd = map, .next_key = POINTER(&key));
	COMMAND(MAP_DELETE_BATCH, batch.flags,
		text("batch: { keys: %p, count: 1, map_fd: %s, elem_flags: ANY }", &key,
		     fd_text(map)),
		.batch = { .keys = POINTER(&key), .count = 1, .map_fd = map });
	COMMAND(OBJ_GET_INFO_BY_FD, info.info,
		text("info: { bpf_fd: %s, info_len: 40, info: { type: HASH, id: <*>, key_size: 4, "
		     "value_size: 4, max_entries: 8, map_flags: NO_PREALLOC, name: \"counts\" } }",
		     fd_text(map)),
		.info = { map, sizeof(info), POINTER(info) });
	COMMAND(MAP_FREEZE, map_fd, text("map_fd: %s", fd_text(map)), .map_fd = map);
}

static int load_program(void)
{
	struct bpf_insn code[] = {
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = 2, .imm = -1 },
		{ BPF_STX | BPF_DW | BPF_MEM, .dst_reg = 10, .src_reg = 2, .off = -8 },
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .imm = 7 },
		{ .code = BPF_JMP | BPF_EXIT },
	};

	return COMMAND(PROG_LOAD, prog_btf_fd,
		       "prog_type: SOCKET_FILTER, insn_cnt: 4, insns: ["
		       "{ code: ALU64|K|MOV, dst_reg: 2, imm: -1 }, "
		       "{ code: STX|DW|MEM, dst_reg: 10, src_reg: 2, off: -8 }, "
		       "{ code: ALU64|K|MOV, imm: 7 }, { code: JMP|K|EXIT }], "
		       "license: \"BSD\", prog_name: \"seven\"",
		       .prog_type = BPF_PROG_TYPE_SOCKET_FILTER, .insn_cnt = 4,
		       .insns = POINTER(code), .license = POINTER("BSD"), .prog_name = "seven");
}

static void rejected_program(void)
{
	struct bpf_insn code = { .code = BPF_JMP | BPF_EXIT };
	char log[256] = "stale";

	COMMAND(PROG_LOAD, log_buf,
		text("prog_type: SOCKET_FILTER, insn_cnt: 1, insns: [{ code: JMP|K|EXIT }], "
		     "license: \"BSD\", log_level: 1, log_size: 256, log_buf: \"<*>0: <*>"),
		.prog_type = BPF_PROG_TYPE_SOCKET_FILTER, .insn_cnt = 1, .insns = POINTER(&code),
		.license = POINTER("BSD"), .log_level = 1, .log_size = sizeof(log),
		.log_buf = POINTER(log));
}

static void programs(void)
{
	char packet[] = "0123456789abcdef", info[4];
	int program = load_program();

	REQUIRE(program >= 0);
	COMMAND(PROG_TEST_RUN, test.duration,
		text("test: { prog_fd: %s, retval: 7, data_size_in: 16,<*> data_in: \"%s\"<*> }",
		     fd_text(program), packet),
		.test = { .prog_fd = program, .data_size_in = 16, .data_in = POINTER(packet) });
	COMMAND(PROG_TEST_RUN, test.duration, "test: { prog_fd: -1 }",
		.test = { .prog_fd = -1U, .retval = 5 });
	COMMAND(OBJ_GET_INFO_BY_FD, info.info,
		text("info: { bpf_fd: %s, info_len: 4, info: { type: SOCKET_FILTER } }",
		     fd_text(program)),
		.info = { program, sizeof(info), POINTER(info) });
	COMMAND(BTF_LOAD, btf_log_level, "btf: \"bad\", btf_size: 3", .btf = POINTER("bad"),
		.btf_size = 3);
}

static void attaching(void)
{
	const char *symbols[] = { "one", "two" };

	COMMAND(PROG_ATTACH, attach_flags,
		"target_fd: -1, attach_bpf_fd: -1, attach_type: CGROUP_DEVICE, "
		"attach_flags: ALLOW_MULTI",
		.target_fd = -1U, .attach_bpf_fd = -1U, .attach_type = BPF_CGROUP_DEVICE,
		.attach_flags = BPF_F_ALLOW_MULTI);
	COMMAND(PROG_QUERY, query.prog_cnt,
		"query: { target_fd: -1, attach_type: CGROUP_INET_INGRESS, prog_cnt: 0 }",
		.query = { .target_fd = -1U, .attach_flags = 1 });
	COMMAND(RAW_TRACEPOINT_OPEN, raw_tracepoint.prog_fd,
		"raw_tracepoint: { name: \"sys_enter\", prog_fd: -1 }",
		.raw_tracepoint = { POINTER("sys_enter"), -1U });
	COMMAND(LINK_CREATE, link_create.flags,
		"link_create: { prog_fd: -1, target_ifindex: 1, attach_type: XDP }",
		.link_create = { .prog_fd = -1U, .target_ifindex = 1, .attach_type = BPF_XDP });
	COMMAND(LINK_CREATE, link_create.kprobe_multi.cookies,
		"link_create: { prog_fd: -1, attach_type: TRACE_KPROBE_MULTI, "
		"kprobe_multi: { flags: RETURN, cnt: 2, syms: [\"one\", \"two\"] } }",
		.link_create = { .prog_fd = -1U,
				 .attach_type = BPF_TRACE_KPROBE_MULTI,
				 .kprobe_multi = { 1, 2, POINTER(symbols) } });
	COMMAND(LINK_DETACH, link_detach, "link_detach: { link_fd: -1 }", .link_detach = { -1U });
}

static void finding(void)
{
	COMMAND(OBJ_GET, file_flags, "pathname: \"missing\", file_flags: RDONLY",
		.pathname = POINTER("missing"), .file_flags = BPF_F_RDONLY);
	COMMAND(MAP_GET_NEXT_ID, next_id, "start_id: 2147483646", .start_id = NO_ID, .next_id = 5);
	COMMAND(PROG_GET_FD_BY_ID, prog_id, "prog_id: 2147483646", .prog_id = NO_ID);
	COMMAND(ENABLE_STATS, enable_stats, "enable_stats: { type: 9 }", .enable_stats = { 9 });
}

static void newer_forms(void)
{
	int32_t token[] = { 1, -1 };
	uint32_t common[] = { 0, 0, 0, 1, 9 };
	void *nowhere = unmapped();

	TRACED(bpf, TOKEN_CREATE | COMMON_ATTRS, token, sizeof(token), common, sizeof(common));
	EXPECT("cmd: TOKEN_CREATE|COMMON_ATTRS, "
	       "uattr: { token_create: { flags: 0x1, bpffs_fd: -1 } }, size: 8, "
	       "uattr_common: { log_level: 1 }, size_common: 20");
	TRACED(bpf, 0x7777, "ab", 2, common, 20);
	EXPECT("cmd: 0x7777, uattr: { data: \"ab\" }, size: 2");
	TRACED(bpf, BPF_MAP_CREATE, nowhere, 16);
	EXPECT("cmd: MAP_CREATE, uattr: %p, size: 16", nowhere);
}

int main(void)
{
	maps();
	programs();
	rejected_program();
	attaching();
	finding();
	newer_forms();
	return 0;
}
