core_sources += files(
  'abi.c',
  'abi_set.c',
  'builtin.c',
  'lexer.c',
  'parse_attributes.c',
  'parse_constants.c',
  'parse_expression.c',
  'parse_struct.c',
  'parse_type.c',
  'parser.c',
  'selection.c',
  'tables.c',
)
