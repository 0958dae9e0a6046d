core_sources += files(
  'fault.c',
  'fields.c',
  'meanings.c',
  'return_probes.c',
  'tracefs.c',
  'tracepoints.c',
)
core_libraries += dependency('libtraceevent', include_type: 'system')
