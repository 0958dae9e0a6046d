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

capture_object = custom_target(
  input: 'capture.bpf.c',
  output: 'capture.bpf.o',
  depfile: 'capture.bpf.d',
  command: [bpf_compile, '-MD', '-MF', '@DEPFILE@'],
)
capture_skeleton = custom_target(
  input: capture_object,
  output: 'capture.skel.h',
  command: bpf_skeleton,
  capture: true,
)
