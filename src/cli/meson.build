cli_sources += files(
  'doctor.c',
  'help.c',
  'list.c',
  'main.c',
  'options.c',
  'options_buffers.c',
  'options_events.c',
  'options_filters.c',
  'options_output.c',
  'options_targets.c',
  'trace.c',
  'values.c',
)
