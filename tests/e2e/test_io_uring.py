"""What an io_uring does is shown like calls."""
import re

import pytest

from harness import Tracer, program, read_line, send_line

URING = program("uring")
EVENTS = ("-e", "io_uring_op,io_uring_cqe")
SETUP_SQPOLL = 1 << 1
SETUP_SQE128 = 1 << 10
SQE_ASYNC = 1 << 4


def matches(pattern: str, text: str) -> bool:
    return bool(re.fullmatch(".*".join(map(re.escape, pattern.split("<*>"))), text))


@pytest.mark.parametrize("ring_flags, entry_flags", [
    pytest.param(0, 0, id="plain"),
    pytest.param(0, SQE_ASYNC, id="worker"),
    pytest.param(SETUP_SQPOLL, 0, id="sqpoll"),
    pytest.param(SETUP_SQE128, 0, id="sqe128"),
])
def test_file_operations(tracer: Tracer, ring_flags: int, entry_flags: int) -> None:
    calls = tracer.json(*EVENTS, URING, "file", ring_flags, entry_flags).calls()
    assert [call["args"]["user_data"] for call in calls] == [1, 2, 3, 4, 5, 6]
    assert all(("ASYNC" in str(call["args"]["flags"])) == bool(entry_flags) for call in calls)
    opening, writing, reading, scattering, status, renaming = (call["args"] for call in calls)
    assert [call["ret"] for call in calls] == [writing["fd"], 5, 4, 5, 0, 0]
    assert (opening["opcode"], opening["addr"]) == ("IORING_OP_OPENAT", "made")
    assert (writing["addr"], reading["addr"]) == ("hello", "ello")
    assert [part["iov_base"] for part in scattering["addr"]] == ["he", "llo"]
    assert (status["addr"], status["addr2"]["stx_size"]) == ("made", 5)
    assert (renaming["addr"], renaming["addr2"]) == ("made", "moved")


def test_late_read_shows_as_begun_and_then_with_its_data(tracer: Tracer) -> None:
    calltap = tracer.start(*EVENTS, URING, "late_read")
    tracer.wait_for(r"opcode: NOP.* = 0\n")
    send_line(calltap, "late")
    bodies = tracer.finish(calltap).bodies()
    read = "io_uring_op(opcode: READ, fd: 0<pipe:<*>>, off: 0, addr: {}, len: 16, user_data: 0x1)"
    assert matches(read.format("0x<*>") + " ...", bodies[0])
    assert matches(" ... [continued]: " + read.format(r'"late\n"') + " = 5", bodies[-2])


PIPE = "fd: <*><pipe:<*>>"
SOCKET = "fd: <*><socket:<*>>"
LISTENER = '{ family: UNIX, path: "listener" }'
ASSORTED = [
    # Failures show no output, and an entry that the kernel rejects has only its completion.
    'op(opcode: OPENAT, fd: CWD, addr: "absent", open_flags: RDONLY, user_data: 0x10) = -1 ENOENT',
    "op(opcode: READ, ioprio: { class: BE, level: 3 }, fd: -1, off: 0, addr: 0x<*>, len: 8, "
    "user_data: 0x11) = -1 EBADF",
    "op(opcode: WRITE, fd: -1, off: 0, addr: 0x1000, len: 8, user_data: 0x12) = -1 EBADF",
    "cqe(user_data: 0x13) = -1 EINVAL",
    # A fixed file has no fd's path, and a registered or provided buffer shows no data.
    'op(opcode: WRITE, flags: FIXED_FILE, fd: 0, off: 0, addr: "abcdef", len: 6, '
    "user_data: 0x20) = 6",
    f"op(opcode: READ_FIXED, {PIPE}, off: 0, addr: 0x<*>, len: 2, user_data: 0x21, "
    "buf_index: 0) = 2",
    f"op(opcode: READ, flags: BUFFER_SELECT, {PIPE}, off: 0, len: 2, user_data: 0x22, "
    "buf_group: 7, cqe_flags: BUFFER, buffer_id: 0) = 2",
    # This buffer was filled by a linked read, after the write was submitted.
    f'op(opcode: WRITE, {PIPE}, off: 0, addr: "ef", len: 2, user_data: 0x23) = 2',
    "op(opcode: NOP, flags: CQE_SKIP_SUCCESS, user_data: 0x30) = ?",
    "op(opcode: FSYNC, flags: CQE_SKIP_SUCCESS, fd: -1, user_data: 0x31) = ?",
    "cqe(user_data: 0x31) = -1 EBADF",
    "cqe(user_data: 0x40, cqe_flags: BUFFER|MORE, buffer_id: 0) = 1",
    "cqe(user_data: 0x40, cqe_flags: BUFFER|MORE, buffer_id: 1) = 2",
    f"op(opcode: RECV, flags: BUFFER_SELECT, ioprio: RECV_MULTISHOT, {SOCKET}, user_data: 0x40, "
    "buf_group: 9) = -1 ENOBUFS",
    f"op(opcode: CONNECT, {SOCKET}, addr2: 110, addr: {LISTENER}, user_data: 0x50) = 0",
    f"op(opcode: ACCEPT, {SOCKET}, addr2: 2, addr: {{ family: UNIX }}, user_data: 0x51) = <*>",
    f'op(opcode: SEND, {SOCKET}, addr: "ping", len: 4, user_data: 0x52) = 4',
    f'op(opcode: RECV, {SOCKET}, addr: "ping", len: 8, user_data: 0x53) = 4',
    f'op(opcode: SENDMSG, {SOCKET}, addr: {{ msg_iov: [{{ iov_base: "pong", iov_len: 4 }}], '
    "msg_iovlen: 1 }, user_data: 0x54) = 4",
    f'op(opcode: RECVMSG, {SOCKET}, addr: {{ msg_iov: [{{ iov_base: "pong", iov_len: 8 }}], '
    "msg_iovlen: 1 }, user_data: 0x55) = 4",
    "op(opcode: TIMEOUT, addr: { tv_sec: 0, tv_nsec: 1000 }, len: 1, user_data: 0x60) = -1 ETIME",
    "op(opcode: OPENAT2, fd: CWD, addr2: { flags: RDONLY|CLOEXEC, resolve: NO_SYMLINKS }, "
    'addr: "absent", len: 24, user_data: 0x61) = -1 ENOENT',
    "op(opcode: EPOLL_CTL, fd: <*>, off: <*><pipe:<*>>, addr: { events: IN, data: 0xabc }, "
    "len: ADD, user_data: 0x62) = 0",
    'op(opcode: SETXATTR, addr2: "b", addr: "user.a", len: 1, user_data: 0x63, addr3: "absent") '
    "= -1 ENOENT",
    f"op(opcode: SEND_ZC, fd: -1, addr2: {LISTENER}, user_data: 0x64, addr_len: 110<*>) = -1 EBADF",
]


def test_assorted_operations(tracer: Tracer) -> None:
    ended = [
        re.sub(r"^.*?io_uring_| \([\w ]+\)$", "", body)
        for body in tracer.text(*EVENTS, URING, "assorted").bodies()
        if re.search(r"user_data: 0x.*\) = ", body) and "NOTIF" not in body
    ]
    for expected, actual in zip(ASSORTED, ended):
        assert matches(expected, actual)
    assert len(ended) == len(ASSORTED)


def test_untraced_rings_show_nothing(tracer: Tracer) -> None:
    bystander = tracer.spawn(URING, "busy")
    assert read_line(bystander) == "ready"
    calls = tracer.json(*EVENTS, "sh", "-c", f"{URING} file 0 0; sleep 0.3").calls()
    assert bystander.poll() is None
    assert [call["args"]["user_data"] for call in calls] == [1, 2, 3, 4, 5, 6]
