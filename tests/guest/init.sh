#!/busybox sh
# shellcheck shell=dash
# A guest's first process: mounts the file systems and moves into them.
# Any failure ends it, which panics the kernel and shows the console to the user.
set -eu
[ $$ = 1 ] || { echo "$0: runs only as a guest's init" >&2; exit 1; }

/busybox mkdir -p /bin /guest
/busybox --install -s /bin
export PATH=/bin

# mount_share TAG OPTIONS DIRECTORY
mount_share() {
	mkdir -p "$3"
	mount -t 9p -o "trans=virtio,version=9p2000.L,msize=512000,$2" "$1" "$3"
}

# mount_new TYPE OPTIONS DIRECTORY
mount_new() {
	mkdir -p "$3"
	mount -t "$1" -o "$2" "$1" "$3"
}

for module in /modules/*.ko; do
	insmod "$module"
done

mount_share root ro,cache=loose /guest
mount_new proc rw /guest/proc
mount_new sysfs rw /guest/sys
mount_new cgroup2 rw /guest/sys/fs/cgroup
mount_new devtmpfs rw /guest/dev
mount_new devpts gid=5,mode=620,ptmxmode=666 /guest/dev/pts
mount_new tmpfs mode=755 /guest/run
for directory in /dev/shm /tmp /var/tmp; do
	mount_new tmpfs mode=1777,size=75% "/guest$directory"
done
ln -s /proc/self/fd /guest/dev/fd
ln -s fd/0 /guest/dev/stdin
ln -s fd/1 /guest/dev/stdout
ln -s fd/2 /guest/dev/stderr

# After the others, because the checkout may lie under one of them.
mount_share checkout ro,cache=loose "/guest$(cat /checkout-path)"
mount_share results rw /guest/run/guest/results
if grep -qs debug /guest/sys/bus/virtio/devices/*/mount_tag; then
	mount_share debug ro,cache=loose /guest/run/guest/debug
fi

ip link set lo up
hostname localhost

# A mere chroot would forbid user namespaces.
cp /busybox /supervise /command /guest/run/guest
exec switch_root /guest /run/guest/busybox sh /run/guest/supervise
