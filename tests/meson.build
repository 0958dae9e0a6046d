dump_descriptions = executable(
  'dump_descriptions',
  'tools/dump_descriptions.c',
  dependencies: core_dependency,
)
foreach abi : ['x86_64', 'i386', 'arm64', 's390x']
  test('descriptions for ' + abi, dump_descriptions, args: abi)
endforeach

subdir('programs')
subdir('unit')
if get_option('c_args').contains('-fsanitize=fuzzer-no-link')
  subdir('fuzz')
endif
