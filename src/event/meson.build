core_sources += files(
  'backlog.c',
  'flatten.c',
  'frames.c',
  'merge.c',
  'timeline.c',
)
