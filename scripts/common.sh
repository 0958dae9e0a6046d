# shellcheck shell=bash
# What scripts/run and scripts/test share. They run it from the top of the checkout.

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

is_ubuntu() {
	grep -qs '^ID.*ubuntu' /etc/os-release
}

# Prints what this machine calls a Debian package, or nothing if it has no use for it.
local_name() {
	case $1 in
	bpftool | linux-perf) if is_ubuntu; then echo linux-tools-generic; else echo "$1"; fi ;;
	gcc-multilib) [ "$(uname -m)" != x86_64 ] || echo "$1" ;;
	*) echo "$1" ;;
	esac
}

# Installs what is missing of the packages that the files list.
install_packages() {
	local package missing=()

	while read -r package; do
		package=$(local_name "$package")
		if [ -n "$package" ] &&
			! dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed'; then
			missing+=("$package")
		fi
	done < <(sort -u "$@")
	if [ ${#missing[@]} -gt 0 ]; then
		echo "Installing ${missing[*]}"
		as_root apt-get update -qq
		as_root env DEBIAN_FRONTEND=noninteractive \
			apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null
	fi
	# Ubuntu's bpftool and perf are wrappers that work only under the kernel of their package.
	for package in /usr/lib/linux-tools/*/; do
		[ ! -d "$package" ] || PATH=$package:$PATH
	done
}

# libFuzzer comes with clang, so the unit tests share that build.
set_up_sanitized_build() {
	[ -f build-sanitized/build.ninja ] ||
		CC=clang meson setup build-sanitized -Dwerror=true -Doptimization=1 -Db_lundef=false \
			-Db_sanitize=address,undefined \
			-Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all' >/dev/null
}
