core_sources += files(
  'destination.c',
  'json.c',
  'json_values.c',
  'phrases.c',
  'print.c',
  'printer.c',
  'stack.c',
  'text.c',
  'text_values.c',
)
