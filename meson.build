project(
  'calltap',
  'c',
  version: '0.1.0',
  license: 'BSD-2-Clause',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'optimization=2', 'debug=true'],
)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  # Initializers leave out what is zero.
  '-Wno-missing-field-initializers',
  # On x86, GCC's generic tuning clears each small struct with `rep stos`, which is slow to start.
  meson.get_compiler('c').get_supported_arguments('-mtune=skylake'),
  language: 'c',
)

libbpf = dependency('libbpf', version: '>= 1.1')
libcap = dependency('libcap')
threads = dependency('threads')

subdir('syscalls')
subdir('src')

calltap = executable(
  'calltap',
  cli_sources,
  c_args: [
    '-DCALLTAP_VERSION="@0@"'.format(meson.project_version()),
    '-DMANUAL_PATH="@0@"'.format(meson.project_source_root() / 'packaging/manual.roff'),
  ],
  dependencies: live_dependency,
  install: true,
)

subdir('packaging')
if get_option('tests')
  subdir('tests')
  subdir('bench')
endif
