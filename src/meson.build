# The core is all that needs no kernel and no privilege.
core_sources = [description_listing, rule_listing]
core_libraries = [threads]
live_sources = []
cli_sources = []

subdir('bpf')
subdir('base')
subdir('type')
subdir('abi')
subdir('symbols')
subdir('probe')
subdir('tracepoint')
subdir('plan')
subdir('event')
subdir('stack')
subdir('decode')
subdir('filter')
subdir('output')
subdir('strace')
subdir('summary')
subdir('program')
subdir('live')
subdir('record')
subdir('cli')

core = static_library(
  'core',
  core_sources,
  c_args: '-DSYSCALLS_DIR="@0@"'.format(descriptions_dir),
  dependencies: core_libraries,
)
core_dependency = declare_dependency(
  link_with: core,
  include_directories: '.',
  dependencies: core_libraries,
)

live = static_library(
  'live',
  live_sources,
  capture_skeletons,
  dependencies: [core_dependency, libbpf, libcap],
)
live_dependency = declare_dependency(link_with: live, dependencies: [core_dependency, libbpf, libcap])
