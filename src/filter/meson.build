core_sources += files(
  'condition_check.c',
  'condition_match.c',
  'condition_parse.c',
  'filter.c',
  'prefilter.c',
  'paths.c',
)
