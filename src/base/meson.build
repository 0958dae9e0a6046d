core_sources += files(
  'arena.c',
  'buffer.c',
  'error.c',
  'file.c',
  'memory.c',
  'suggest.c',
  'thread.c',
)
