# One line for each program, in order of name.
call_programs = [
  'io',
]

expect = static_library('expect', 'expect.c', syscall_numbers)
foreach name : call_programs
  executable(name, name + '.c', syscall_numbers, link_with: expect, dependencies: threads)
endforeach
