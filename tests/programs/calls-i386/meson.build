# The programs of ../calls again, as 32-bit programs.
trial = '#include <errno.h>\nint main(void) { return errno; }'
if not meson.get_compiler('c').links(trial, args: '-m32', name: '32-bit programs (gcc-multilib)')
  subdir_done()
endif

expect_i386 = static_library('expect', '../calls/expect.c', syscall_numbers, c_args: '-m32')
foreach name : call_programs
  executable(
    name,
    '../calls' / name + '.c',
    syscall_numbers,
    c_args: '-m32',
    link_args: '-m32',
    link_with: expect_i386,
    dependencies: threads,
  )
endforeach
