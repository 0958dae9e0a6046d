core_sources += files(
  'constants.c',
  'type.c',
)
