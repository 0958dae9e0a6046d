libbpf_headers = libbpf.get_variable(pkgconfig: 'includedir') / 'bpf'
calltap_header = meson.current_source_dir() / 'include' / 'calltap.h'
program_include = meson.current_source_dir() / 'include'

core_sources += custom_target(
  input: [calltap_header, libbpf_headers / 'bpf_helper_defs.h'],
  output: 'program_headers.h',
  command: [
    'sh',
    '-c',
    # Compilers do not track `.incbin`, so the checksum is what makes a change rebuild it.
    'echo "#define CALLTAP_HEADER $1"; echo "#define LIBBPF_HEADERS $2"; shift 2; echo "/* $(cat "$@" | cksum) */"',
    'sh',
    '"@0@"'.format(calltap_header),
    '"@0@"'.format(libbpf_headers),
    '@INPUT@',
  ],
  capture: true,
)
core_sources += files(
  'cache.c',
  'code.c',
  'compiler.c',
  'fetch.c',
  'headers.c',
  'link.c',
  'load.c',
  'object.c',
  'program.c',
  'rejection.c',
  'routines.c',
  'section.c',
  'standard.c',
  'variables.c',
)

# For objects that are compiled ahead of time.
install_headers('include/calltap.h')
