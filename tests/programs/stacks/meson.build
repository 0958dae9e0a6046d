chained = host_machine.cpu_family() == 's390x' ? '-mbackchain' : '-fno-omit-frame-pointer'
variants = {'bare': ['-fomit-frame-pointer'], 'chained': [chained]}
if is_variable('expect_i386')
  variants += {'narrow': ['-m32', '-fomit-frame-pointer']}
endif

# The tests count on these functions and lines, whatever the build's own options are.
fixed = ['optimization=2', 'debug=true', 'b_sanitize=none']
foreach name, flags : variants
  executable(
    name,
    'stacks.c',
    c_args: flags,
    link_args: flags,
    dependencies: threads,
    override_options: fixed,
  )
endforeach
foreach name : ['first', 'other']
  shared_module(name, 'plugin.c', c_args: '-DNAME=' + name, name_prefix: '', override_options: fixed)
endforeach
