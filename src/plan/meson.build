core_sources += files(
  'expression.c',
  'plan.c',
  'site.c',
)
