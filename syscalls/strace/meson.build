# One line for each file, in order of name.
rule_files = files(
  'arch.fmt',
  'bpf.fmt',
  'credentials.fmt',
  'exec.fmt',
  'keys.fmt',
  'memory.fmt',
  'numa.fmt',
  'obsolete.fmt',
  'perf.fmt',
  'prctl.fmt',
  'process.fmt',
  'ptrace.fmt',
  'resource.fmt',
  'sandbox.fmt',
  'sched.fmt',
  'siginfo.fmt',
  'signal.fmt',
  'stat.fmt',
  'system.fmt',
  'time.fmt',
)

rule_listing = custom_target(
  input: rule_files,
  output: 'rule_files.h',
  command: [list_embedded, '@INPUT@'],
  capture: true,
)
