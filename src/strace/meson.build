core_sources += files(
  'builtin.c',
  'expand.c',
  'identity.c',
  'lines.c',
  'render.c',
  'rules.c',
  'scalar.c',
  'styles.c',
  'styles_file.c',
  'styles_process.c',
  'template.c',
  'tree.c',
)
