executable('seeker', 'seeker.c')

# For guests, where a compiler is slow or missing.
foreach source : ['fetches.bpf.c', 'hooks.bpf.c', 'kernel.bpf.c', '../../../examples/null_seeks.c']
  custom_target(
    input: source,
    output: '@BASENAME@.o',
    command: [bpf_compile, '-I', program_include, '-Wno-unused-parameter'],
    depend_files: calltap_header,
    build_by_default: true,
  )
endforeach
