# One line for each file, in order of name.
rule_files = files(
  'exec.fmt',
  'stat.fmt',
)

rule_listing = custom_target(
  input: rule_files,
  output: 'rule_files.h',
  command: [list_embedded, '@INPUT@'],
  capture: true,
)
