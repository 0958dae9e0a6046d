core_sources += files(
  'filter.c',
)
