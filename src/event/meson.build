core_sources += files(
  'backlog.c',
  'flatten.c',
  'merge.c',
  'timeline.c',
)
