core_sources += files(
  'file_use.c',
  'format.c',
  'histogram.c',
  'json.c',
  'statistics.c',
  'strace_table.c',
  'summary.c',
  'text.c',
)
core_libraries += meson.get_compiler('c').find_library('m')
