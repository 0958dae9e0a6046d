core_sources += files(
  'filter.c',
  'paths.c',
)
