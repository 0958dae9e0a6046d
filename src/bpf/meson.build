clang = find_program('clang')
bpftool = find_program('bpftool', '/usr/sbin/bpftool')

# The kernel's asm/ headers are in a directory that only the native compiler knows.
multiarch = run_command(meson.get_compiler('c').cmd_array(), '-print-multiarch', check: false)

bpf_compile = [
  clang,
  '-target', host_machine.endian() == 'big' ? 'bpfeb' : 'bpfel',
  '-mcpu=v3',
  '-O2',
  '-g',
  '-Wall',
  '-Wextra',
  '-Wno-missing-field-initializers',
  get_option('werror') ? ['-Werror'] : [],
  '-D__TARGET_ARCH_' + host_machine.cpu_family(),
  '-I', meson.project_source_root() / 'src',
  '-idirafter', '/usr/include' / multiarch.stdout().strip(),
  '-c', '@INPUT@',
  '-o', '@OUTPUT@',
]
bpf_skeleton = [bpftool, 'gen', 'skeleton', '@INPUT@']

# Linux 6.1 has no casts.
# A kernel with no JIT, such as Debian's for s390x, refuses callbacks and kfuncs.
# Code that is switched off still slows loading, so summaries and stacks have their own builds.
builds = {
  'capture': ['-DHAS_JIT=1', '-DHAS_CAST=1'],
  'capture_counting': ['-DHAS_JIT=1', '-DHAS_CAST=1', '-DONLY_COUNTS=1'],
  'capture_stacks': ['-DHAS_JIT=1', '-DHAS_CAST=1', '-DHAS_STACKS=1'],
  'capture_uncast': ['-DHAS_JIT=1', '-DHAS_CAST=0', '-DHAS_STACKS=1'],
  'capture_interpreted': ['-DHAS_JIT=0', '-DHAS_CAST=0', '-DHAS_STACKS=1'],
}

capture_skeletons = []
foreach name, definition : builds
  object = custom_target(
    input: 'capture.bpf.c',
    output: name + '.bpf.o',
    depfile: name + '.bpf.d',
    command: [bpf_compile, definition, '-MD', '-MF', '@DEPFILE@'],
  )
  capture_skeletons += custom_target(
    input: object,
    output: name + '.skel.h',
    command: bpf_skeleton,
    capture: true,
  )
endforeach
