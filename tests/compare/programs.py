"""Real programs of different kinds, as shell commands that run in an empty directory."""

NGINX = """
cat >nginx.conf <<END
daemon off; pid nginx.pid; error_log stderr; user root; events {}
http { access_log off; server { listen 127.0.0.1:18471; root /usr/include; } }
END
nginx -e stderr -p "$PWD" -c nginx.conf &
curl -s --noproxy '*' --retry 9 --retry-connrefused http://127.0.0.1:18471/stdio.h
kill $!; wait
"""

REDIS = """
redis-server --port 0 --unixsocket redis.sock --save '' &
until redis-cli -s redis.sock set key value 2>/dev/null; do sleep 0.1; done
redis-cli -s redis.sock shutdown; wait
"""

PYTHON = """
import asyncio, concurrent.futures, shutil, socket, subprocess, tempfile
asyncio.run(asyncio.sleep(0.01))
list(concurrent.futures.ThreadPoolExecutor(2).map(subprocess.run, [["true"], ["false"]]))
shutil.copytree("/usr/include/arpa", tempfile.mkdtemp(dir=".") + "/copy")
socket.getaddrinfo("localhost", 80)
"""

NODE = """
const http = require("http");
const server = http.createServer((request, response) => response.end("hello"));
server.listen(0, "127.0.0.1", () => http.get(
  { host: "127.0.0.1", port: server.address().port, agent: false },
  (response) => response.resume().on("end", () => server.close())));
require("fs").promises.readdir("/usr/include");
"""

JAVA = 'class Hello { public static void main(String[] a) { System.out.println("hello"); } }'

# By the program that each needs.
PROGRAMS = {
    "ls": "ls -lR /usr/include/linux",
    "cp": "cp -a /usr/include/netinet copy && mv copy moved && chmod -R go= moved && rm -r moved",
    "du": "du -s /usr/include/linux; df .; stat /dev/null; date; id; uname -a; nproc",
    "sort": "seq 20000 | sort -r | uniq | tee lines | sha256sum; dd if=lines of=copy bs=4k",
    "find": "find /usr/include/linux -name 'if_*.h' | xargs grep -c struct",
    "bash": "bash -c 'trap : USR1; kill -USR1 $$; (exit 3); echo a | read -r b; ulimit -a; time :'",
    "tar": "tar czf a.tgz -C /usr/include netinet && tar xf a.tgz",
    "xz": "xz -T2 -c /usr/include/elf.h | xz -d",
    "git": "git init -q . && cp /usr/include/a*.h . && git add . && "
           "git -c user.name=a -c user.email=a@localhost commit -qm a && git gc -q && git log",
    "gcc": "echo 'int main(void) { return 0; }' >a.c && gcc -O2 a.c && ./a.out",
    "make": "printf 'all: a b\\na b:\\n\\ttouch $@\\n' >Makefile && make -j2",
    "perl": "perl -MPOSIX -MFile::Temp -e 'fork or exit; wait; alarm 5; File::Temp->new'",
    "python3": f"/usr/bin/python3 -c '{PYTHON}'",
    "node": f"node -e '{NODE}'",
    "java": f"echo '{JAVA}' >Hello.java && java Hello.java",
    "ip": "ip link; ip addr; ip route",
    "ss": "ss -tan; ss -xl",
    "nginx": NGINX,
    "curl": "curl -s file:///usr/include/stdio.h",
    "redis-server": REDIS,
    "sqlite3": "sqlite3 a.db 'pragma journal_mode=wal; create table t(a); insert into t values(1)'",
    "script": "script -qc 'stty -a; tty' /dev/null",
    "openssl": "openssl rand -hex 16; openssl genpkey -algorithm ed25519",
    "timeout": "timeout 0.1 sleep 5; flock lock nice -n 1 taskset 1 true; unshare -U true",
}

# Some of these change the machine, so they run only in a guest.
GUEST_PROGRAMS = {
    "stress-ng": "stress-ng --syscall 1 --syscall-ops 1 --syscall-method all --timeout 60",
}
