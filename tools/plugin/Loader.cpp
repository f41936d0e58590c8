/// \file
/// libShinglePlugin.so, which users name. It checks the Clang that loaded it,
/// and only then loads the real plugin: that one would bring a second Clang
/// into a process of another version, and crash before it could say why.
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <string>

namespace {

[[noreturn]] void fail(const std::string &Message) {
  std::fprintf(stderr, "libShinglePlugin.so: error: %s\n", Message.c_str());
  std::_Exit(1);
}

/// What clang::getClangFullVersion says: "Debian clang version 19.1.7 (3)".
std::string hostVersion() {
  void *Function =
      dlsym(RTLD_DEFAULT, "_ZN5clang19getClangFullVersionB5cxx11Ev");
  return Function ? reinterpret_cast<std::string (*)()>(Function)()
                  : "another compiler";
}

[[gnu::constructor]] void load() {
  std::string Major = std::to_string(SHINGLE_CLANG_MAJOR), Host = hostVersion();
  if (Host.find("clang version " + Major + ".") == std::string::npos)
    fail("built for Clang " + Major + " but loaded by " + Host +
         "; use clang-" + Major +
         ", or shingle-cc, which works with any compiler");

  Dl_info Self;
  dladdr(reinterpret_cast<void *>(&load), &Self);
  auto Module = std::filesystem::canonical(Self.dli_fname).parent_path() /
                "shingle/plugin.so";
  if (!dlopen(Module.c_str(), RTLD_LAZY))
    fail(dlerror());
}

} // namespace
