/* socketcall and ipc, which only some ABIs have. */
#include <linux/ipc.h>
#include <linux/msg.h>
#include <linux/net.h>
#include <linux/sem.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "expect.h"

#ifdef NR_socketcall
#define SOCKETCALL(name, number, ...) \
	traced(#name, NR_socketcall, number, (long)(long[]){ __VA_ARGS__ }, 0, 0, 0, 0)
#define IPC(name, number, first, second, third, pointer) \
	traced(#name, NR_ipc, number, first, second, third, (long)(pointer), 0)

static void sockets(void)
{
	struct sockaddr_un name = { AF_UNIX, "absent" };
	int pair[2];
	char data[8];

	REQUIRE(!SOCKETCALL(socketpair, SYS_SOCKETPAIR, AF_UNIX, SOCK_DGRAM, 0, (long)pair));
	EXPECT("family: UNIX, type: DGRAM, usockvec: [%s, %s]", fd_text(pair[0]), fd_text(pair[1]));
	SOCKETCALL(send, SYS_SEND, pair[0], (long)"hi", 2, MSG_DONTWAIT);
	EXPECT("fd: %s, buff: \"hi\", len: 2, flags: DONTWAIT", fd_text(pair[0]));
	SOCKETCALL(recv, SYS_RECV, pair[1], (long)data, sizeof(data), 0);
	EXPECT("fd: %s, ubuf: \"hi\", size: 8", fd_text(pair[1]));
	SOCKETCALL(connect, SYS_CONNECT, -1, (long)&name, sizeof(name));
	EXPECT("fd: -1, uservaddr: { family: UNIX, path: \"absent\" }, addrlen: 110");
	TRACED(socketcall, 99, data);
	EXPECT("call: 99, args: %p", (void *)data);
}

static void queues(void)
{
	struct {
		long type;
		char text[8];
	} sent = { 3, "hello" }, received;
	struct ipc_kludge request = { (void *)&received, 3 };
	struct msqid_ds status;

	int queue = IPC(msgget, MSGGET, IPC_PRIVATE, 0600, 0, NULL);
	EXPECT("key: PRIVATE, msgflg: 0600");
	IPC(msgsnd, MSGSND, queue, 5, IPC_NOWAIT, &sent);
	EXPECT("msqid: %d, msgsz: 5, msgflg: NOWAIT, msgp: { mtype: 3, mtext: \"hello\" }", queue);
	IPC(msgctl, MSGCTL, queue, IPC_STAT, 0, &status);
	EXPECT("msqid: %d, cmd: STAT, buf: { msg_perm: { key: PRIVATE, <*>mode: 0600<*> }, <*>"
	       "msg_cbytes: 5, msg_qnum: 1, msg_qbytes: %u, msg_lspid: <*> }",
	       queue, status.msg_qbytes);
	IPC(msgrcv, MSGRCV, queue, 8, IPC_NOWAIT, &request);
	EXPECT("msqid: %d, msgsz: 8, msgflg: NOWAIT, "
	       "ptr: { msgp: { mtype: 3, mtext: \"hello\" }, msgtyp: 3 }",
	       queue);
	IPC(msgctl, MSGCTL, queue, IPC_64 | IPC_RMID, 0, NULL);
	EXPECT("msqid: %d, cmd: IPC_64|RMID", queue);
}

static void semaphores(void)
{
	struct sembuf step = { 1, -1, 0 };
	union semun five = { .val = 5 };

	IPC(semop, SEMOP, -1, 1, 0, &step);
	EXPECT("semid: -1, nsops: 1, tsops: [{ sem_num: 1, sem_op: -1 }]");
	IPC(semctl, SEMCTL, -1, 2, SETVAL, &five);
	EXPECT("semid: -1, semnum: 2, cmd: SETVAL, ptr: { arg: { val: 5 } }");
	TRACED(ipc, 99, 1, 2, 3, 4);
	EXPECT("call: 0x63, first: 1, second: 0x2, third: 0x3, ptr: 0x4");
}
#endif

int main(void)
{
#ifdef NR_socketcall
	sockets();
	queues();
	semaphores();
#endif
	/* The same call by its own number, so that every ABI has a line to check. */
	TRACED(shutdown, -1, SHUT_WR);
	EXPECT("fd: -1, how: WR");
	return 0;
}
