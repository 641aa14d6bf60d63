// Turns addresses in the program's code into source lines, with libbacktrace.
#pragma once

#include <algorithm>
#include <array>
#include <backtrace.h>
#include <cstdlib>
#include <cxxabi.h>
#include <filesystem>
#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace dstl::detail::simulator::checks {

/// Return addresses, from the innermost call outwards. Unused entries are 0.
using call_stack = std::span<const std::uintptr_t>;

struct source_line {
  std::string file;
  int number = 0;

  auto operator<=>(const source_line&) const = default;

  /// Returns whether the file's path starts with `part`, counting from dstl's include folder.
  [[nodiscard]] bool is_in(const char* part) const {
    return file.starts_with(
        (std::filesystem::path(__FILE__) / "../../.." / part).lexically_normal().string());
  }
  [[nodiscard]] bool is_simulator() const {
    return is_in("dstl_simulator/") || is_in("dstl/runtime/simulator/");
  }
  [[nodiscard]] bool is_dstl() const { return is_in("dstl/") && !is_simulator(); }
  /// The C library's own files have relative paths.
  [[nodiscard]] bool is_users() const {
    const bool is_systems = !file.starts_with('/') || file.starts_with("/usr/include/") ||
                            file.find("/include/c++/") != std::string::npos;
    return number > 0 && !is_systems && !is_simulator() && !is_dstl();
  }

  /// Returns "file:line", with the file's path relative to the current folder if it is inside that.
  [[nodiscard]] std::string name() const {
    if (number == 0) return "an unknown line";
    std::error_code ignored;
    const std::string folder = std::filesystem::current_path(ignored).string() + '/';
    return (file.starts_with(folder) ? file.substr(folder.size()) : file) + ':' +
           std::to_string(number);
  }
};

inline std::vector<std::string> lines_of(const std::string& file) {
  std::vector<std::string> lines;
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) lines.push_back(line.substr(0, line.find('\r')));
  return lines;
}

/// Returns the line's name and its text, indented for a message.
inline std::string quoted(const source_line& line) {
  const std::vector<std::string> lines = lines_of(line.file);
  if (line.number == 0 || line.number > std::ssize(lines)) return "    " + line.name();
  const std::string& text = lines[line.number - 1];
  return "    " + line.name() + ": " +
         text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

inline backtrace_state* debug_information() {
  static backtrace_state* const state =
      backtrace_create_state(nullptr, 1, [](void*, const char*, int) {}, nullptr);
  return state;
}

/// Returns the calling thread's innermost return addresses.
inline std::vector<std::uintptr_t> present_calls() {
  std::vector<std::uintptr_t> calls;
  backtrace_simple(
      debug_information(), 0,
      [](void* list, std::uintptr_t inside) {
        constexpr std::size_t most = 32;
        auto& found = *static_cast<std::vector<std::uintptr_t>*>(list);
        found.push_back(inside + 1);
        return found.size() < most ? 0 : 1;
      },
      [](void*, const char*, int) {}, &calls);
  return calls;
}

/// Returns the line of each call, innermost first. Inlined calls are included.
inline std::vector<source_line> lines_in(call_stack calls) {
  std::vector<source_line> lines;
  for (const std::uintptr_t after_call : calls) {
    if (after_call == 0) break;
    backtrace_pcinfo(
        debug_information(), after_call - 1,
        [](void* list, std::uintptr_t, const char* file, int number, const char*) {
          if (file != nullptr)
            static_cast<std::vector<source_line>*>(list)->push_back(
                {std::filesystem::path(file).lexically_normal().string(), number});
          return 0;
        },
        [](void*, const char*, int) {}, &lines);
  }
  return lines;
}

/// Returns the innermost line of the user's code. If there is none, it returns the innermost line
/// of dstl's.
inline source_line line_to_blame(call_stack calls) {
  const std::vector<source_line> lines = lines_in(calls);
  auto found = std::ranges::find_if(lines, &source_line::is_users);
  if (found == lines.end()) found = std::ranges::find_if(lines, &source_line::is_dstl);
  return found == lines.end() ? source_line{} : *found;
}

/// Returns whether the innermost call is made by dstl's kernels or team code, and not by a function
/// of the user's.
inline bool is_inside_primitive(call_stack calls) {
  for (const source_line& line : lines_in(calls)) {
    if (line.is_users()) break;
    if (line.is_in("dstl/simt/") || line.is_in("dstl/primitive/") ||
        line.is_in("dstl/execution/team"))
      return true;
  }
  return false;
}

/// Returns the name in a symbol, without its scope, tags, template arguments or parameters.
inline std::string short_name(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> full(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string outside;
  int depth = 0;
  for (const char letter : std::string_view(full ? full.get() : symbol.c_str())) {
    depth += std::string_view("(<[").find(letter) != std::string_view::npos ? 1 : 0;
    if (depth == 0) outside += letter;
    depth -= std::string_view(")>]").find(letter) != std::string_view::npos ? 1 : 0;
  }
  return outside.substr(outside.find_last_of(": ") + 1);
}

inline std::string function_at(std::uintptr_t address) {
  std::string symbol = "unnamed";
  backtrace_syminfo(
      debug_information(), address,
      [](void* name, std::uintptr_t, const char* found, std::uintptr_t, std::uintptr_t) {
        if (found != nullptr) *static_cast<std::string*>(name) = found;
      },
      [](void*, const char*, int) {}, &symbol);
  return short_name(symbol);
}

}  // namespace dstl::detail::simulator::checks
