# One line for each program, in order of name.
call_programs = [
  'aio',
  'arch',
  'bpf',
  'credentials',
  'exec',
  'futex',
  'io',
  'io_uring',
  'ipc',
  'keys',
  'memory',
  'mqueue',
  'multiplexed',
  'numa',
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
  'socket_message',
  'socket_option',
  'system',
  'time',
]

expect = static_library('expect', 'expect.c', syscall_numbers)
foreach name : call_programs
  executable(name, name + '.c', syscall_numbers, link_with: expect, dependencies: threads)
endforeach
