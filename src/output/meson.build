core_sources += files(
  'chrome.c',
  'destination.c',
  'file_details.c',
  'json.c',
  'json_values.c',
  'origin.c',
  'phrases.c',
  'print.c',
  'printer.c',
  'stack.c',
  'text.c',
  'text_values.c',
)
