# One line for each file, in order of name.
families = [
  'common',
  'exec',
  'file',
  'io',
  'numbers',
  'siginfo',
  'signal',
  'socket',
  'socket_address',
  'socket_ioctl',
  'socket_message',
  'socket_option',
  'socket_option_inet',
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
