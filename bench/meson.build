empty_hooks_object = custom_target(
  input: 'empty_hooks.bpf.c',
  output: 'empty_hooks.bpf.o',
  command: bpf_compile,
)
empty_hooks_skeleton = custom_target(
  input: empty_hooks_object,
  output: 'empty_hooks.skel.h',
  command: bpf_skeleton,
  capture: true,
)
executable('empty_hooks', 'empty_hooks.c', empty_hooks_skeleton, dependencies: libbpf)
executable('threaded_writes', 'threaded_writes.c', dependencies: dependency('threads'))
executable('probed', 'probed.c')
