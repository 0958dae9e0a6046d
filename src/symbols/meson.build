core_sources += files(
  'binary.c',
  'btf_types.c',
  'c_type.c',
  'described.c',
  'die.c',
  'dwarf_types.c',
  'shown_type.c',
  'symbols.c',
)
core_libraries += [
  libbpf,
  dependency('libdw'),
  dependency('libelf'),
  meson.get_compiler('c').find_library('iberty'),
]
