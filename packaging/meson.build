data = get_option('datadir')
install_data('calltap.bash', rename: 'calltap', install_dir: data / 'bash-completion/completions')
install_data('_calltap', install_dir: data / get_option('zsh_completions'))
install_data('../README.md', install_dir: data / 'doc/calltap')
foreach folder : ['docs', 'examples']
  install_subdir('..' / folder, install_dir: data / 'doc/calltap')
endforeach

if meson.can_run_host_binaries()
  custom_target(
    output: 'calltap.1',
    command: [calltap, '--manual'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
