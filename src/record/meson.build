core_libraries += dependency('libzstd')
core_sources += files(
  'blocks.c',
  'check.c',
  'details.c',
  'events.c',
  'frozen.c',
  'narrowing.c',
  'progress.c',
  'reader.c',
  'recorder.c',
  'schema.c',
  'window.c',
  'zone.c',
)
