# One line for each file, in order of name.
families = [
  'aio',
  'arch',
  'common',
  'credentials',
  'exec',
  'file',
  'futex',
  'io',
  'io_uring',
  'io_uring_register',
  'io_uring_sqe',
  'ipc',
  'ipc_multiplexed',
  'memory',
  'mqueue',
  'numa',
  'numbers',
  'obsolete',
  'poll',
  'process',
  'resource',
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
