core_sources += files(
  'arena.c',
  'buffer.c',
  'companion.c',
  'error.c',
  'file.c',
  'memory.c',
  'quantity.c',
  'suggest.c',
  'thread.c',
)
