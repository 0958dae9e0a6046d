syscall_numbers = custom_target(
  input: ['../tools/number_header.py', '../../syscalls/numbers.def'],
  output: 'syscall_numbers.h',
  command: [find_program('python3'), '@INPUT@'],
  capture: true,
)

subdir('calls')
