[[noreturn]] void fail(const char *why) { throw why; }
