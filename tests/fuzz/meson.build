# With a fixed seed and count, each is a test. scripts/fuzz runs one for longer.
checker = static_library('checker', 'checker.c', dependencies: core_dependency)
runs = {'capture': 20000, 'filter': 10000, 'probe': 5000, 'recording': 500, 'selection': 2000}
sample = meson.project_source_root() / 'tests/recordings/v1.data'
probed = executable(
  'probed',
  '../../bench/probed.c',
  c_args: '-fno-sanitize=all',
  override_options: 'b_sanitize=none',
)

foreach name, count : runs
  test(
    'fuzz ' + name,
    executable(
      'fuzz_' + name,
      name + '.c',
      link_args: '-fsanitize=fuzzer',
      link_with: [checker, host_capture],
      dependencies: [cmocka, core_dependency],
    ),
    args: [
      '-seed=1',
      '-runs=@0@'.format(count),
      '-timeout=30',
      '-len_control=0',
      name == 'recording' ? '-seed_inputs=' + sample : [],
      '-dict=' + meson.current_source_dir() / 'words.dict',
    ],
    env: {'PROBED': probed.full_path()},
    depends: probed,
    workdir: meson.current_build_dir(),
    timeout: 300,
  )
endforeach
