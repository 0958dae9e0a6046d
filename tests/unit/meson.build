cmocka = dependency('cmocka', required: false, disabler: true)

host_capture = static_library(
  'host_capture',
  ['host_capture.c', 'random_calls.c'],
  dependencies: [cmocka, core_dependency],
)
foreach name : ['descriptions', 'fetch', 'filter', 'language', 'print', 'probes', 'recording', 'sites', 'spool', 'stacks', 'statistics', 'strace_lines', 'strace_rules', 'timeline']
  test(
    name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      link_with: host_capture,
      dependencies: [cmocka, live_dependency],
    ),
    timeout: 300,
  )
endforeach
