"""What -y and -yy say of fds, --path, and sockets in strace's format."""
import fnmatch
import re

import pytest

from harness import CALLTAP, Tracer, program, run
from strace_harness import strace

FDS = program("fds")
FIRST_FD = 100


def closed_files(lines: list[str]) -> list[str]:
    found = (re.search(r"close\((?:fd: )?(\d+)<(.*)>\) += 0", line) for line in lines)
    return [match[2] for match in found if match and int(match[1]) >= FIRST_FD]


def check_files(shown: list[str], expected: str) -> None:
    assert len(shown) == len(expected.splitlines()) > 0
    for actual, pattern in zip(shown, expected.splitlines()):
        assert fnmatch.fnmatchcase(actual, pattern.replace("[", "[[]"))


def strace_lines(tracer: Tracer, *arguments: str) -> tuple[list[str], str]:
    printed = strace(tracer, "-a0", "-o", tracer.output, *arguments).stdout
    return tracer.output.read_text().splitlines(), printed


def test_every_kind_of_file_is_described(tracer: Tracer) -> None:
    trace = tracer.text("-yy", FDS)
    text, here = trace.text(), tracer.directory
    check_files(closed_files(trace.bodies()), trace.stdout)
    assert f'openat(dfd: CWD<{here}>, filename: "/dev/null"' in text
    assert re.search(r"newfd: 100\) += 100<TCP:", text)
    assert len(re.findall(rf"cmsg_data: \[\d+<{here}/listed>\]", text)) == 2
    assert f"outp: [99<{here}/listed (deleted)>]" in text
    assert re.search(r"getpid\(\) += \d+ \(fds\)", text)


@pytest.mark.host
def test_the_sender_of_a_signal_is_named(tracer: Tracer) -> None:
    trace = tracer.text("-y", "-e", "kill", "sh", "-c", "trap : USR1; kill -USR1 $$")
    assert re.search(r"--- SIGUSR1 \{ code: USER, pid: \d+ \(sh\)", trace.text())


@pytest.mark.host
def test_nothing_more_shows_unasked(tracer: Tracer) -> None:
    text = tracer.text(FDS).text()
    assert "CWD<" not in text and "<TCP:" not in text and "outp: [99]" in text
    assert not re.search(r"= \d+[< ]", text)


@pytest.mark.host
def test_json_tells_the_returned_fd_from_an_argument(tracer: Tracer) -> None:
    script = "import os; os.dup2(os.open('first', 64), 7); os.dup2(0, 7)"
    call = tracer.json("-yy", "-e", "dup2", "/usr/bin/python3", "-IS", "-c", script).calls()[-1]
    assert call["args"] == {"oldfd": 0, "newfd": 7}
    assert call["fds"] == {"0": "/dev/null", "7": f"{tracer.directory}/first", "ret": "/dev/null"}
    assert call["fd_details"] == {"0": "char 1:3", "ret": "char 1:3"}


@pytest.mark.host
def test_strace_spells_them_its_way(tracer: Tracer) -> None:
    lines, expected = strace_lines(tracer, "-yy", FDS)
    check_files(closed_files(lines), expected)
    assert (f"pselect6(100, NULL, [99<{tracer.directory}/listed>(deleted)], NULL, NULL, "
            "{sigmask=NULL, sigsetsize=8}) = 1 (out [99])") in lines


@pytest.mark.host
def test_the_instruction_pointer_is_in_the_program(tracer: Tracer) -> None:
    lines, maps = strace_lines(tracer, "-i", "-e", "read", "cat", "/proc/self/maps")
    address = int(lines[-2][1:17], 16)
    assert any(int(start, 16) <= address < int(end, 16)
               for start, end in re.findall(r"^(\w+)-(\w+) r-xp .*libc", maps, re.M))


@pytest.mark.host
def test_a_path_keeps_the_calls_that_name_it_or_use_it(tracer: Tracer) -> None:
    live = tracer.json("--path", "listed", FDS).calls()
    assert [call["name"] for call in live] == [
        "creat", "dup2", "sendmsg", "recvmsg", "unlink", "pselect6",
    ]
    recording = tracer.directory / "recording"
    run([CALLTAP, "record", "-o", recording, FDS], cwd=tracer.directory, check=True)
    replayed = tracer.json("-i", recording, "--path", "listed").calls()
    assert [call["name"] for call in replayed] == [call["name"] for call in live]


@pytest.mark.host
def test_paths_add_up_and_links_are_followed(tracer: Tracer) -> None:
    for name in ("one", "two", "three"):
        (tracer.directory / name).write_text(name)
    (tracer.directory / "link").symlink_to("two")
    trace = tracer.json("-e", "read,execve", "--path", "./one", "--path", "link",
                        "head", "-c5", "one", "two", "three", "link")
    assert [call["args"]["buf"] for call in trace.calls() if call["ret"]] == ["one", "two", "two"]


@pytest.mark.host
def test_an_empty_path_is_refused(tracer: Tracer) -> None:
    assert "--path needs the name of a file" in tracer.text("--path", "", "true", status=2).stderr


STRACE_LINES = {
    "netlink": [
        "{ifi_family=AF_UNSPEC, ifi_type=ARPHRD_LOOPBACK, ifi_index=if_nametoindex(\"lo\"), "
        "ifi_flags=IFF_UP|IFF_LOWER_UP, ifi_change=0}, [[{nla_len=7, nla_type=IFLA_IFNAME}, "
        "\"lo\"], ",
        "[{nla_len=28, nla_type=NLA_F_NESTED|IFLA_LINKINFO}, [[{nla_len=10, "
        "nla_type=IFLA_INFO_KIND}, \"bridge\"...], [{nla_len=12, nla_type=IFLA_INFO_DATA}, "
        "[{nla_len=8, nla_type=IFLA_BR_MAX_AGE}, 2000 /* 20.00 s */]]]]]]",
        "[{nla_len=20, nla_type=IFA_ADDRESS}, inet_pton(AF_INET6, \"::1\")]], [{nlmsg_len=20, "
        "nlmsg_type=NLMSG_DONE, nlmsg_flags=NLM_F_MULTI, nlmsg_seq=0, nlmsg_pid=0}, 0]]",
        "[{error=-EINVAL, msg=[{nlmsg_len=17, nlmsg_type=RTM_GETNSID, ",
        "idiag_ext=1<<(INET_DIAG_INFO-1), idiag_states=1<<TCP_LISTEN, id={idiag_sport=htons(80), ",
        "[[SK_MEMINFO_RMEM_ALLOC]=0, [SK_MEMINFO_RCVBUF]=4096]",
        "nlmsg_type=nlctrl, ",
    ],
    "socket_address": [
        "{sa_family=AF_UNIX, sun_path=@\"a\\0b\"}, 6)",
        "{sa_family=AF_INET, sin_port=htons(8080), sin_addr=inet_addr(\"127.0.0.1\")}, 16)",
        "{sa_family=AF_INET, sa_data=\"\\37\\220\\177\\0\\0\"}, 7)",
        "sin6_flowinfo=htonl(74565), inet_pton(AF_INET6, \"::1\", &sin6_addr), sin6_scope_id=3}",
        "sll_halen=6, sll_addr=[0x2, 00, 00, 00, 00, 0xfe]}",
        "{sa_family=AF_NETLINK, nl_pid=0, nl_groups=0x000011}",
    ],
    "socket_message": [
        "msg_namelen=4 => 7, ",
        "{msg_namelen=7}, 0) = -1 EAGAIN",
        "msg_iovlen=1, msg_controllen=0, msg_flags=0}, msg_len=3}",
        "cmsg_level=SOL_IPV6, cmsg_type=0x34, cmsg_data=\"\\x02\\x00\\x00\\x00\"}",
    ],
    "socket_option": [
        "IPV6_UNICAST_HOPS, [-1], 4)",
        "SO_BINDTODEVICE, \"eth9\\0\", 5)",
        "SO_LINGER, {l_onoff=1, l_linger=0}, 8)",
        "SO_TYPE, [1], [64 => 4])",
        "SO_ERROR, [ECONNRESET], [4])",
    ],
    "socket_ioctl": [
        "SIOCGIFNAME, {ifr_ifindex=1, ifr_name=\"lo\"})",
        "ifr_hwaddr={sa_family=ARPHRD_LOOPBACK, sa_data=00:00:00:00:00:00}})",
        "{ifc_len=40 /* 1 * sizeof(struct ifreq) */, ",
    ],
}


@pytest.mark.host
@pytest.mark.parametrize("family", STRACE_LINES)
def test_sockets_in_the_format_of_strace(tracer: Tracer, family: str) -> None:
    text = "\n".join(strace_lines(tracer, program(f"calls/{family}"))[0])
    assert [part for part in STRACE_LINES[family] if part not in text] == []
