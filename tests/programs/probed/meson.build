# For the guests. On the host, the tests build these and the other files with each compiler.
foreach level : ['0', '2']
  executable('probed-O' + level, 'probed.c', override_options: ['optimization=' + level, 'debug=true'])
endforeach
executable('kernel_calls', 'kernel_calls.c')
