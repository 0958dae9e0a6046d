core_sources += files(
  'fault.c',
  'fields.c',
  'meanings.c',
  'tracefs.c',
  'tracepoints.c',
)
core_libraries += dependency('libtraceevent', include_type: 'system')
