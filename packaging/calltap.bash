# shellcheck shell=bash
# Completion for bash, with bash-completion. calltap itself knows what a word can be.

_calltap() {
	# shellcheck disable=SC2034 # _init_completion sets all four.
	local cur prev words cword
	_init_completion -n =: || return

	local calltap=$1 typed=$2 kind place offered
	__expand_tilde_by_ref calltap
	{
		read -r kind place
		offered=$(cut -d: -f1)
	} < <("$calltap" --complete "${words[@]:1:cword}" 2>/dev/null)

	case $kind in
	command)
		# bash has split the words further, at `=` and `:`.
		local joined offset=0 ahead
		printf -v ahead %s "${words[@]:0:place}"
		while [ "${joined-}" != "$ahead" ] && ((offset < COMP_CWORD)); do
			joined+=${COMP_WORDS[offset++]}
		done
		_command_offset "$offset"
		mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -W "$offered" -- "$typed")
		return
		;;
	files)
		cur=${cur#--*=}
		_filedir
		return
		;;
	events) offered=$("$calltap" list 2>/dev/null | cut -d' ' -f1) ;;
	users) offered=$(compgen -u) ;;
	pids) offered=$(cd /proc && printf '%s\n' [0-9]*) ;;
	esac

	# Only a list's last item is completed, and bash replaces only what it calls the word.
	local item=${cur##*[,=\!\'\"]}
	mapfile -t COMPREPLY < <(compgen -P "${cur%"$item"}" -W "$offered" -- "$item")
	COMPREPLY=("${COMPREPLY[@]#"${cur%"$typed"}"}")
}

complete -F _calltap calltap
