#include <linux/capability.h>
#include <stdint.h>
#include <unistd.h>

#include "expect.h"

#ifdef NR_getuid32
typedef uint16_t classic_id;
#define UNCHANGED "65535"
#else
typedef uint32_t classic_id;
#define UNCHANGED "-1"
#endif

static void reading(void)
{
	classic_id ids[3];

	TRACED(getuid);
	EXPECT("%s", "");
	TRACED(geteuid);
	EXPECT("%s", "");
	TRACED(getgid);
	EXPECT("%s", "");
	TRACED(getegid);
	EXPECT("%s", "");
	TRACED(getresuid, ids, ids + 1, ids + 2);
	EXPECT("ruidp: %u, euidp: %u, suidp: %u", ids[0], ids[1], ids[2]);
	TRACED(getresgid, ids, NULL, NULL);
	EXPECT("rgidp: %p", (void *)ids);
}

static void setting(void)
{
	TRACED(setuid, 0);
	EXPECT("uid: 0");
	TRACED(setgid, 7);
	EXPECT("gid: 7");
	TRACED(setfsuid, 0);
	EXPECT("uid: 0");
	TRACED(setfsgid, 8);
	EXPECT("gid: 8");
	TRACED(setreuid, -1, 0);
	EXPECT("ruid: " UNCHANGED ", euid: 0");
	TRACED(setregid, 1, 2);
	EXPECT("rgid: 1, egid: 2");
	TRACED(setresuid, 0, 0, -1);
	EXPECT("ruid: 0, euid: 0, suid: " UNCHANGED);
	TRACED(setresgid, 1, 2, 3);
	EXPECT("rgid: 1, egid: 2, sgid: 3");
#ifdef NR_setresgid32
	TRACED(setresgid32, 70000, -1, 3);
	EXPECT("rgid: 70000, egid: -1, sgid: 3");
#endif
}

static void groups(void)
{
	classic_id list[8] = { 0, 5, 60000 };

	REQUIRE(!TRACED(setgroups, 3, at_page_end(list, 3 * sizeof(*list))));
	EXPECT("gidsetsize: 3, grouplist: [0, 5, 60000]");
	TRACED(getgroups, 8, list);
	EXPECT("gidsetsize: 8, grouplist: [0, 5, 60000]");
	TRACED(getgroups, 0, list);
	EXPECT("gidsetsize: 0, grouplist: %p", (void *)list);
	TRACED(getgroups, 1, list);
	EXPECT("gidsetsize: 1, grouplist: %p", (void *)list);
}

static void capabilities(void)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct sets[2] = {
		{ .effective = CAP_TO_MASK(CAP_KILL),
		  .permitted = CAP_TO_MASK(CAP_CHOWN) | CAP_TO_MASK(CAP_KILL) },
		{ .permitted = CAP_TO_MASK(CAP_BPF) },
	};

	REQUIRE(!TRACED(capset, &header, sets));
	EXPECT("header: { version: VERSION_3, pid: 0 }, "
	       "data: { effective: [KILL], permitted: [CHOWN, KILL, BPF], inheritable: [] }");
	TRACED(capget, &header, NULL);
	EXPECT("header: { version: VERSION_3, pid: 0 }");
	header.version = _LINUX_CAPABILITY_VERSION_1;
	TRACED(capget, &header, at_page_end(sets, sizeof(*sets)));
	EXPECT("header: { version: VERSION_1, pid: 0 }, "
	       "dataptr: { effective: [KILL], permitted: [CHOWN, KILL], inheritable: [] }");
	header.version = 1;
	TRACED(capget, &header, sets);
	EXPECT("header: { version: 0x1, pid: 0 }, dataptr: %p", (void *)sets);
}

int main(void)
{
	reading();
	setting();
	groups();
	capabilities();
	return 0;
}
