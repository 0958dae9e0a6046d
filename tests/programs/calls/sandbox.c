#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <stdint.h>
#include <sys/prctl.h>

#include "expect.h"

enum {
	RULE_NET_PORT = 2,
	ATTRIBUTE_CURRENT = 100,
	MODULE_SELINUX = 101,
};

static void seccomp_queries(void)
{
	uint32_t action = SECCOMP_RET_KILL_THREAD;
	struct seccomp_notif_sizes sizes;

	TRACED(seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action);
	EXPECT("op: GET_ACTION_AVAIL, uargs: KILL_THREAD");
	TRACED(seccomp, SECCOMP_GET_NOTIF_SIZES, 0, &sizes);
	EXPECT("op: GET_NOTIF_SIZES, "
	       "uargs: { seccomp_notif: 80, seccomp_notif_resp: 24, seccomp_data: 64 }");
	TRACED(seccomp, 9, SECCOMP_FILTER_FLAG_TSYNC | 0x8000, 0x1000);
	EXPECT("op: 9, flags: TSYNC|0x8000, uargs: 0x1000");
}

static void seccomp_filters(void)
{
	struct sock_filter code[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
		BPF_STMT(BPF_ALU | BPF_AND | BPF_K, 0xffff),
		BPF_STMT(BPF_MISC | BPF_TAX, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0x7777, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { 6, at_page_end(code, sizeof(code)) };

	TRACED(seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_LOG, &program);
	EXPECT("op: SET_MODE_FILTER, flags: LOG, uargs: { len: 6, filter: ["
	       "{ code: LD|W|ABS, k: 0 }, { code: ALU|K|AND, k: 0xffff }, "
	       "{ code: MISC|TAX, k: 0 }, { code: JMP|K|JEQ, jf: 1, k: 0x7777 }, "
	       "{ code: RET|K, k: ERRNO|0x1 }, { code: RET|K, k: ALLOW }] }");

	program.filter = unmapped();
	TRACED(prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
	EXPECT("option: SET_SECCOMP, arg2: FILTER, arg3: { len: 6, filter: %p }",
	       (void *)program.filter);
	TRACED(prctl, PR_GET_SECCOMP);
	EXPECT_RESULT("FILTER", "option: GET_SECCOMP");
}

static void landlock(void)
{
	uint64_t ruleset[] = { LANDLOCK_ACCESS_FS_MAKE_FIFO, 1, 1ULL << 40 }, port[] = { 2, 0 };
	struct landlock_path_beneath_attr beneath = { ruleset[0], open("/", O_PATH) };

	TRACED(landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
	EXPECT("flags: VERSION");
	TRACED(landlock_create_ruleset, ruleset, sizeof(ruleset), 0);
	EXPECT("attr: { handled_access_fs: MAKE_FIFO, handled_access_net: BIND_TCP, "
	       "scoped: 0x10000000000 }, size: 24");

	int fd = (int)TRACED(landlock_create_ruleset, at_page_end(ruleset, 8), 8, 0);
	EXPECT("attr: { handled_access_fs: MAKE_FIFO }, size: 8");
	TRACED(landlock_add_rule, fd, LANDLOCK_RULE_PATH_BENEATH, &beneath, 0);
	EXPECT("ruleset_fd: %s, rule_type: PATH_BENEATH, "
	       "rule_attr: { allowed_access: MAKE_FIFO, parent_fd: %s }",
	       fd < 0 ? text("%d", fd) : fd_text(fd), fd_text(beneath.parent_fd));
	TRACED(landlock_add_rule, -1, RULE_NET_PORT, port, 1);
	EXPECT("ruleset_fd: -1, rule_type: NET_PORT, "
	       "rule_attr: { allowed_access: CONNECT_TCP, port: 0 }, flags: QUIET");
	TRACED(landlock_restrict_self, -1, 0x8002);
	EXPECT("ruleset_fd: -1, flags: LOG_NEW_EXEC_ON|0x8000");
}

static void security_modules(void)
{
	struct {
		uint64_t id, flags, length, label_length;
		char label[8];
	} context = { MODULE_SELINUX, 0, 40, 6, "label" };
	uint64_t room[128];
	uint32_t size = sizeof(room);

	if (TRACED(lsm_list_modules, room, &size, 0) > 0)
		EXPECT("ids: [<*>CAPABILITY<*>], size: 1024 => %u", size);
	else
		EXPECT("ids: %p, size: 1024", (void *)room);
	size = 1;
	TRACED(lsm_list_modules, room, &size, 0);
	EXPECT("ids: %p, size: 1%s", (void *)room, size == 1 ? "" : text(" => %u", size));

	size = sizeof(room);
	if (TRACED(lsm_get_self_attr, ATTRIBUTE_CURRENT, room, &size, 0) > 0)
		EXPECT("attr: CURRENT, ctx: [{ id: <*>, ctx: \"%s\" }<*>], size: 1024 => %u",
		       (char *)(room + 4), size);
	else
		EXPECT("attr: CURRENT, ctx: %p, size: 1024%s", (void *)room,
		       size == sizeof(room) ? "" : text(" => %u", size));

	TRACED(lsm_set_self_attr, ATTRIBUTE_CURRENT, &context, sizeof(context), 1);
	EXPECT("attr: CURRENT, ctx: { id: SELINUX, len: 40, ctx_len: 6, ctx: \"label\" }, "
	       "size: 40, flags: 0x1");
}

int main(void)
{
	REQUIRE(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	seccomp_queries();
	seccomp_filters();
	landlock();
	security_modules();
	return 0;
}
