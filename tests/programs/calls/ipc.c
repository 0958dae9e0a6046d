#include <stdlib.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <time.h>
#include <unistd.h>

#include "expect.h"

static int queue = -1, semaphores = -1, segment = -1;

static void remove_leftovers(void)
{
	msgctl(queue, IPC_RMID, NULL);
	semctl(semaphores, 0, IPC_RMID);
	shmctl(segment, IPC_RMID, NULL);
}

static const char *permissions_text(const struct ipc_perm *found)
{
	return text("{ key: PRIVATE, uid: %d, gid: %d, cuid: %d, cgid: %d, mode: 0600%s }",
		    geteuid(), getegid(), geteuid(), getegid(),
		    found->__seq ? text(", seq: %d", found->__seq) : "");
}

static void messages(void)
{
	struct {
		long type;
		char text[8];
	} sent = { 3, "hello" }, received;
	void *nowhere = unmapped();

	TRACED(msgsnd, queue, &sent, 5, IPC_NOWAIT);
	EXPECT("msqid: %d, msgp: { mtype: 3, mtext: \"hello\" }, msgsz: 5, msgflg: NOWAIT", queue);
	TRACED(msgrcv, queue, &received, 4, -5, MSG_NOERROR | IPC_NOWAIT);
	EXPECT("msqid: %d, msgp: { mtype: 3, mtext: \"hell\" }, msgsz: 4, msgtyp: -5, "
	       "msgflg: NOERROR|NOWAIT",
	       queue);
	TRACED(msgrcv, queue, &received, 4, 0, IPC_NOWAIT);
	EXPECT("msqid: %d, msgp: %p, msgsz: 4, msgflg: NOWAIT", queue, (void *)&received);
	TRACED(msgsnd, -1, nowhere, 1, 1);
	EXPECT("msqid: -1, msgp: %p, msgsz: 1, msgflg: 0x1", nowhere);
}

static void queues(void)
{
	struct msqid_ds status;

	queue = TRACED(msgget, IPC_PRIVATE, IPC_CREAT | 0600);
	EXPECT("key: PRIVATE, msgflg: CREAT|0600");
	REQUIRE(!TRACED(msgctl, queue, IPC_STAT, &status));
	EXPECT("msqid: %d, cmd: STAT, buf: { msg_perm: %s, msg_ctime: %ld, msg_qbytes: %lu }",
	       queue, permissions_text(&status.msg_perm), status.msg_ctime, status.msg_qbytes);
	status.msg_qbytes = 100;
	TRACED(msgctl, queue, IPC_SET, &status);
	EXPECT("msqid: %d, cmd: SET, buf: { msg_perm: { uid: %d, gid: %d, mode: 0600 }, "
	       "msg_qbytes: 100 }",
	       queue, geteuid(), getegid());
	messages();
	TRACED(msgctl, -1, 99, &status);
	EXPECT("msqid: -1, cmd: 0x63, buf: %p", (void *)&status);
	REQUIRE(!TRACED(msgctl, queue, IPC_RMID, &status));
	EXPECT("msqid: %d, cmd: RMID", queue);
	queue = -1;
}

static void semaphore_operations(void)
{
	struct sembuf steps[] = { { 0, 0, 0 }, { 1, -1, SEM_UNDO | IPC_NOWAIT } };
	const char *shown = "tsops: [{ sem_num: 0, sem_op: 0 }, "
			    "{ sem_num: 1, sem_op: -1, sem_flg: UNDO|NOWAIT }], nsops: 2";

#ifdef NR_semop
	struct timespec timeout = { 1, 2 };

	TRACED(semop, semaphores, steps, 2);
	EXPECT("semid: %d, %s", semaphores, shown);
	TRACED(semtimedop, semaphores, steps, 2, &timeout);
	EXPECT("semid: %d, %s, timeout: { tv_sec: 1, tv_nsec: 2 }", semaphores, shown);
	TRACED(semop, -1, at_page_end(steps, sizeof(steps) - 1), 2);
	EXPECT("semid: -1, tsops: [{ sem_num: 0, sem_op: 0 }, ...], nsops: 2");
#elif defined(NR_semtimedop)
	TRACED(semtimedop, semaphores, steps, 2, NULL);
	EXPECT("semid: %d, %s", semaphores, shown);
#else
	TRACED(semtimedop_time64, semaphores, steps, 2, NULL);
	EXPECT("semid: %d, %s", semaphores, shown);
#endif
}

static void semaphore_sets(void)
{
	struct semid_ds status;
	union {
		int value;
		long whole;
	} five = { .whole = 0 };

	semaphores = TRACED(semget, IPC_PRIVATE, 2, IPC_CREAT | IPC_EXCL | 0600);
	EXPECT("key: PRIVATE, nsems: 2, semflg: CREAT|EXCL|0600");
	TRACED(semget, 0x1234abcd, -1, 0);
	EXPECT("key: 0x1234abcd, nsems: -1");
	REQUIRE(!TRACED(semctl, semaphores, 9, IPC_STAT, &status));
	EXPECT("semid: %d, cmd: STAT, arg: { sem_perm: %s, sem_ctime: %ld, sem_nsems: 2 }",
	       semaphores, permissions_text(&status.sem_perm), status.sem_ctime);
	five.value = 5;
	TRACED(semctl, semaphores, 1, SETVAL, five.whole);
	EXPECT("semid: %d, semnum: 1, cmd: SETVAL, arg: { val: 5 }", semaphores);
	TRACED(semctl, semaphores, 0, GETVAL, &status);
	EXPECT("semid: %d, semnum: 0, cmd: GETVAL", semaphores);
	semaphore_operations();
	REQUIRE(!TRACED(semctl, semaphores, 0, IPC_RMID, 0));
	EXPECT("semid: %d, cmd: RMID", semaphores);
	semaphores = -1;
}

static void segments(void)
{
	struct shmid_ds status;
	struct shminfo limits;

	segment = TRACED(shmget, IPC_PRIVATE, 100, IPC_CREAT | SHM_NORESERVE | 0600);
	EXPECT("key: PRIVATE, size: 100, shmflg: CREAT|NORESERVE|0600");
	TRACED(shmget, IPC_PRIVATE, 0, SHM_HUGETLB | 21 << 26);
	EXPECT("key: PRIVATE, shmflg: HUGETLB|HUGE_2MB");
	REQUIRE(!TRACED(shmctl, segment, IPC_STAT, &status));
	EXPECT("shmid: %d, cmd: STAT, buf: { shm_perm: %s, shm_segsz: 100, shm_ctime: %ld, "
	       "shm_cpid: %s }",
	       segment, permissions_text(&status.shm_perm), status.shm_ctime, own_pid_text());
	REQUIRE(TRACED(shmctl, 0, IPC_INFO, &limits) >= 0);
	EXPECT("shmid: 0, cmd: INFO, buf: { shmmax: %lu, shmmin: 1, shmmni: %lu, shmseg: %lu, "
	       "shmall: %lu }",
	       limits.shmmax, limits.shmmni, limits.shmseg, limits.shmall);

	void *attached = (void *)TRACED(shmat, segment, NULL, SHM_RDONLY);
	EXPECT_RESULT(text("%p", attached), "shmid: %d, shmflg: RDONLY", segment);
	TRACED(shmdt, attached);
	EXPECT("shmaddr: %p", attached);
	TRACED(shmdt, NULL);
	EXPECT("shmaddr: NULL");
	REQUIRE(!TRACED(shmctl, segment, IPC_RMID, NULL));
	EXPECT("shmid: %d, cmd: RMID", segment);
	segment = -1;
}

int main(void)
{
	atexit(remove_leftovers);
	queues();
	semaphore_sets();
	segments();
	return 0;
}
