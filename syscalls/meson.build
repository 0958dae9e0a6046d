# One line for each file, in order of name.
families = [
  'aio',
  'arch',
  'attributes',
  'bpf',
  'bpf_info',
  'bpf_names',
  'common',
  'credentials',
  'exec',
  'fcntl',
  'file',
  'filter',
  'futex',
  'io',
  'io_uring',
  'io_uring_event',
  'io_uring_register',
  'io_uring_sqe',
  'ioctl',
  'ioctl_block',
  'ioctl_file',
  'ioctl_names_both',
  'ioctl_names_none',
  'ioctl_names_read',
  'ioctl_names_write',
  'ioctl_terminal',
  'ipc',
  'ipc_multiplexed',
  'keys',
  'memory',
  'mount',
  'mqueue',
  'notify',
  'numa',
  'numbers',
  'obsolete',
  'path',
  'perf',
  'poll',
  'prctl',
  'process',
  'ptrace',
  'quota',
  'resource',
  'sandbox',
  'sched',
  'siginfo',
  'signal',
  'socket',
  'socket_address',
  'socket_ioctl',
  'socket_message',
  'socket_option',
  'socket_option_inet',
  'stat',
  'statfs',
  'storage',
  'system',
  'time',
]

description_files = []
foreach family : families
  description_files += files(family + '.def')
endforeach

list_embedded = find_program('../scripts/list-embedded')
description_listing = custom_target(
  input: description_files,
  output: 'description_files.h',
  command: [list_embedded, '@INPUT@'],
  capture: true,
)
descriptions_dir = meson.current_source_dir()

subdir('strace')
