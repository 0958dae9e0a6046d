core_sources += files(
  'find_file.c',
  'frame_rule.c',
  'kernel_frames.c',
  'machine.c',
  'module.c',
  'processes.c',
  'sources.c',
  'stage.c',
  'unwind.c',
)
