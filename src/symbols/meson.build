core_sources += files(
  'binary.c',
  'symbols.c',
)
core_libraries += [
  dependency('libdw'),
  dependency('libelf'),
  meson.get_compiler('c').find_library('iberty'),
]
