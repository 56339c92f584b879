// Every sanitized program holds these, since a sandbox passes no environment on. Nor does it allow the tracing
// that the search for leaks needs; ./dev fuzz turns that on again.

const char* __asan_default_options(void) {
  return "abort_on_error=1:allocator_may_return_null=1:detect_leaks=0:quarantine_size_mb=32";
}

const char* __ubsan_default_options(void) {
  return "print_stacktrace=1";
}
