# One line for each file, in order of name.
families = [
  'aio',
  'arch',
  'bpf',
  'bpf_names',
  'common',
  'credentials',
  'exec',
  'file',
  'filter',
  'futex',
  'io',
  'io_uring',
  'io_uring_register',
  'io_uring_sqe',
  'ipc',
  'ipc_multiplexed',
  'keys',
  'memory',
  'mqueue',
  'numa',
  'numbers',
  'obsolete',
  'perf',
  'poll',
  'prctl',
  'process',
  'ptrace',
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
  'system',
  'time',
]

description_files = []
foreach family : families
  description_files += files(family + '.def')
endforeach

description_listing = custom_target(
  input: description_files,
  output: 'description_files.h',
  command: [find_program('../scripts/list-descriptions'), '@INPUT@'],
  capture: true,
)
descriptions_dir = meson.current_source_dir()
