syscall_numbers = custom_target(
  input: ['../tools/number_header.py', '../../syscalls/numbers.def'],
  output: 'syscall_numbers.h',
  command: [find_program('python3'), '@INPUT@'],
  capture: true,
)

subdir('calls')
if host_machine.cpu_family() == 'x86_64'
  subdir('calls-i386')
endif

subdir('stacks')

scenario = static_library('scenario', 'scenario.c', syscall_numbers, link_whole: expect)
foreach name : ['contents', 'load', 'overlaps', 'tasks', 'uring']
  executable(name, name + '.c', syscall_numbers, link_with: scenario, dependencies: threads)
endforeach

executable('fds', 'fds.c')
executable('pretend', 'pretend.c')
executable('tally', 'tally.c')
shared_module('sabotage', 'sabotage.c', name_prefix: '')
executable('loaded', 'loaded.c', dependencies: libbpf)
subdir('bpf')
subdir('probed')
