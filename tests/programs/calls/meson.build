# One line for each program, in order of name.
call_programs = [
  'arch',
  'bpf',
  'credentials',
  'exec',
  'io',
  'keys',
  'memory',
  'numa',
  'obsolete',
  'perf',
  'prctl',
  'process',
  'ptrace',
  'resource',
  'sandbox',
  'sched',
  'siginfo',
  'signal',
  'system',
  'time',
]

expect = static_library('expect', 'expect.c', syscall_numbers)
foreach name : call_programs
  executable(name, name + '.c', syscall_numbers, link_with: expect, dependencies: threads)
endforeach
