// Finds the code and the `__shared__` variables of the executable or library that contains a
// kernel.
//
// The `__shared__` macro cannot see the name of the variable that follows it. Instead it adds a tag
// to the variable's symbol, and this file searches the symbol table for that tag.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <dstl/runtime/simulator/fibre.hpp>
#include <dstl/runtime/simulator/observer.hpp>

#ifdef __linux__
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace dstl::detail::simulator {

/// The unused space on each side of a guarded variable.
inline constexpr std::size_t guard_bytes = 8192;

/// Holds a variable in shared memory, with space around it in which the checks can see an index
/// that is out of bounds. The variable is not initialised.
template <class T>
struct guarded {
  char before[guard_bytes] = {};
  union {
    char nothing = 0;
    T value;
  };
  char after[guard_bytes] = {};
};

/// The start of the name of each `guarded` variable that replaces a `__shared__` one.
inline constexpr std::string_view guarded_prefix = "dstl_guarded_";

/// A variable with static storage duration.
struct variable {
  std::span<char> bytes;
  std::string symbol;
  bool is_writable;
};

/// Describes one loaded executable or shared library.
struct module {
  std::uintptr_t code_begin = 0;
  std::uintptr_t code_end = 0;
  /// True if all the `__shared__` variables could be found. That requires Linux, and that none of
  /// the module's object files was stripped, even of local symbols only.
  bool has_symbols = false;
  /// True if the C library is linked statically, so that its code cannot be told from a kernel's.
  bool is_static = false;
  std::vector<std::span<char>> shared_variables;
  /// The addresses of all the module's code and data.
  std::uintptr_t image_begin = UINTPTR_MAX;
  std::uintptr_t image_end = 0;
  /// All the module's variables. This is filled in only for the checks.
  std::vector<variable> variables;
};

#ifdef __linux__

/// Returns the list of the addresses of every translation unit's `dstl_witness`.
inline std::vector<std::uintptr_t>& witnesses() {
  static auto& all = *new std::vector<std::uintptr_t>;
  return all;
}

/// A local symbol in each translation unit, which detects stripping. If this symbol is missing from
/// the symbol table, the unit's `__shared__` variables may be missing too.
[[gnu::used]] static bool dstl_witness =
    (witnesses().push_back(reinterpret_cast<std::uintptr_t>(&dstl_witness)), true);

inline bool is_within(std::uintptr_t address, const dl_phdr_info& loaded,
                      const ElfW(Phdr) & segment) {
  return segment.p_type == PT_LOAD &&
         segment.p_memsz > address - loaded.dlpi_addr - segment.p_vaddr;
}

/// Scans an ELF file's symbol table. Adds each `__shared__` variable to `into`, and removes each
/// witness that it finds from `unseen`.
inline void read_symbols(const char* file, std::uintptr_t base, std::vector<std::uintptr_t>& unseen,
                         module& into) {
  const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(file);
  const std::span sections(reinterpret_cast<const ElfW(Shdr)*>(file + header->e_shoff),
                           header->e_shnum);
  for (const auto& section : sections) {
    if (section.sh_type != SHT_SYMTAB) continue;
    const char* names = file + sections[section.sh_link].sh_offset;
    const auto* first = reinterpret_cast<const ElfW(Sym)*>(file + section.sh_offset);
    for (const auto& symbol : std::span(first, section.sh_size / sizeof *first)) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_size == 0) continue;
      const char* name = names + symbol.st_name;
      if (std::strstr(name, "dstl_witness") != nullptr) std::erase(unseen, base + symbol.st_value);
      if (std::string_view(name).starts_with("_ZG") || symbol.st_shndx >= sections.size()) continue;
      char* begin =
          reinterpret_cast<char*>(base + symbol.st_value);  // NOLINT(performance-no-int-to-ptr)
      char* end = begin + symbol.st_size;
      if (watcher != nullptr) {
        const auto& home = sections[symbol.st_shndx];
        const std::string_view home_name =
            file + sections[header->e_shstrndx].sh_offset + home.sh_name;
        into.variables.push_back(
            {{begin, end},
             name,
             (home.sh_flags & SHF_WRITE) != 0 && !home_name.starts_with(".data.rel.ro")});
      }
      if (std::strstr(name, "B11dstl_shared") == nullptr ||
          !std::string_view(name).starts_with("_Z"))
        continue;
      // clang includes AddressSanitizer's red zone in the symbol's size.
      DSTL_TELL_SANITIZER(if (void* guard = __asan_region_is_poisoned(begin, symbol.st_size)) end =
                              static_cast<char*>(guard);)
      const std::size_t margin =
          std::string_view(name).find(guarded_prefix) == std::string_view::npos ? 0 : guard_bytes;
      into.shared_variables.emplace_back(begin + margin, end - margin);
    }
  }
}

inline module read_module(const dl_phdr_info& loaded, const ElfW(Phdr) & code) {
  module found;
  found.code_begin = loaded.dlpi_addr + code.p_vaddr;
  found.code_end = found.code_begin + code.p_memsz;
  const std::span segments(loaded.dlpi_phdr, loaded.dlpi_phnum);
  for (const auto& each : segments) {
    if (each.p_type != PT_LOAD) continue;
    found.image_begin = std::min(found.image_begin, loaded.dlpi_addr + each.p_vaddr);
    found.image_end = std::max(found.image_end, loaded.dlpi_addr + each.p_vaddr + each.p_memsz);
  }
  found.is_static = *loaded.dlpi_name == '\0' &&
                    std::none_of(segments.begin(), segments.end(),
                                 [](const auto& each) { return each.p_type == PT_INTERP; });
  const int file = open(*loaded.dlpi_name == '\0' ? "/proc/self/exe" : loaded.dlpi_name, O_RDONLY);
  if (file < 0) return found;
  const auto bytes = static_cast<std::size_t>(lseek(file, 0, SEEK_END));
  void* contents = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (contents == MAP_FAILED) return found;
  std::vector<std::uintptr_t> unseen = witnesses();
  std::erase_if(unseen, [&](std::uintptr_t address) {
    return std::none_of(segments.begin(), segments.end(),
                        [&](const auto& each) { return is_within(address, loaded, each); });
  });
  const bool has_witnesses = !unseen.empty();
  read_symbols(static_cast<const char*>(contents), loaded.dlpi_addr, unseen, found);
  munmap(contents, bytes);
  found.has_symbols = has_witnesses && unseen.empty();
  return found;
}

#endif

/// Returns the module that contains `function`, which is read once and cached. The caller must hold
/// the device's lock.
inline const module& module_of([[maybe_unused]] std::uintptr_t function) {
  static auto& known = *new std::map<std::pair<std::uintptr_t, std::string>, module>;
  const module* found = &known[{}];
#ifdef __linux__
  auto visit = [&](const dl_phdr_info& loaded) {
    for (const auto& segment : std::span(loaded.dlpi_phdr, loaded.dlpi_phnum)) {
      if (!is_within(function, loaded, segment)) continue;
      const auto [entry, is_new] =
          known.try_emplace({loaded.dlpi_addr + segment.p_vaddr, loaded.dlpi_name});
      if (is_new) entry->second = read_module(loaded, segment);
      found = &entry->second;
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr([](dl_phdr_info* loaded, std::size_t /*size*/,
                     void* visitor) { return (*static_cast<decltype(visit)*>(visitor))(*loaded); },
                  &visit);
#endif
  return *found;
}

}  // namespace dstl::detail::simulator
