core_sources += files(
  'expression.c',
  'listed.c',
  'plan.c',
  'site.c',
)
