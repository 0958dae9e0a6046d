# shellcheck shell=dash
# A guest's first process, once in its root: runs the command and hands over the results.
set -eu
[ $$ = 1 ] || { echo "$0: runs only as a guest's init" >&2; exit 1; }
cd /run/guest

# Pipes, because a program that opens /dev/stdout would truncate a file.
./busybox mkfifo -m 666 stdout stderr
./busybox cat stdout >>results/stdout &
stdout_copier=$!
./busybox cat stderr >>results/stderr &
stderr_copier=$!

status=0
./busybox setsid ./busybox sh command </dev/null >stdout 2>stderr || status=$?

# Whatever the command left running would keep the pipes open. Kernel threads have no exe.
for process in /proc/[0-9]*; do
	case ${process#/proc/} in
	1 | "$stdout_copier" | "$stderr_copier") ;;
	*) [ ! -e "$process/exe" ] || kill -KILL "${process#/proc/}" || true ;;
	esac
done
wait "$stdout_copier" "$stderr_copier"

echo "$status" >results/status
exec ./busybox poweroff -f
