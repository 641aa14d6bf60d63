// The memory that the checks watch, and the record of recent accesses that they keep for each word.
#pragma once

#include <atomic>
#include <sys/mman.h>
#include <unistd.h>

#include <dstl/runtime/simulator/block.hpp>
#include <dstl_simulator/checks/order.hpp>
#include <dstl_simulator/checks/sites.hpp>

namespace dstl::detail::simulator::checks {

inline bool writes(access_kind kind) {
  return kind != access_kind::read && kind != access_kind::volatile_read &&
         kind != access_kind::atomic_read;
}
inline bool reads(access_kind kind) {
  return kind != access_kind::write && kind != access_kind::volatile_write &&
         kind != access_kind::atomic_write;
}
inline bool is_ordinary(access_kind kind) { return kind <= access_kind::write; }
inline bool is_polling(access_kind kind) { return !is_ordinary(kind) && !writes(kind); }
inline bool is_volatile(access_kind kind) {
  return kind == access_kind::volatile_read || kind == access_kind::volatile_write;
}

/// One access to some of the bytes of a 4-byte word.
struct [[gnu::packed, gnu::aligned(4)]] access_record {
  access_record(moment time, unsigned site, unsigned bytes, access_kind kind, thread_number by)
      : fields(time << 24U | site << 7U | bytes << 3U | static_cast<unsigned>(kind)), thread(by) {}

  /// Bit-fields would be written a byte at a time, which slows the checks by a third.
  std::uint64_t fields;
  thread_number thread;

  /// The time is 0 if the record is unused.
  [[nodiscard]] moment time() const { return fields >> 24U; }
  [[nodiscard]] unsigned site() const { return fields >> 7U & ((1U << site_list::bits) - 1); }
  /// Returns a bit for each byte.
  [[nodiscard]] unsigned bytes() const { return fields >> 3U & 0xfU; }
  [[nodiscard]] access_kind kind() const { return static_cast<access_kind>(fields & 7U); }
};

/// The `thread` of an access by host code.
inline constexpr thread_number host_thread{UINT32_MAX};

struct free_lazy_array {
  void operator()(void* memory) const { std::free(memory); }
};

/// Zero-filled memory that takes no RAM until it is used.
template <class T>
using lazy_array = std::unique_ptr<T[], free_lazy_array>;

template <class T>
lazy_array<T> make_lazy_array(std::size_t count) {
  lazy_array<T> made(static_cast<T*>(std::calloc(count + 1, sizeof(T))));
  if (!made) throw std::bad_alloc();
  return made;
}

enum class region_kind : unsigned char {
  device,
  pinned,
  managed,
  shared,
  constant,
  host,
  unchecked,
  freed
};

/// An allocation or a variable.
struct region {
  std::uintptr_t begin;
  std::size_t bytes;
  region_kind kind;
  /// An access this far outside the region counts as an index into it that is out of bounds.
  std::size_t margin = 0;
  /// A variable's symbol. An allocation has the calls that made it instead.
  const char* symbol = nullptr;
  std::vector<std::uintptr_t> calls{};
  /// A write and two reads of each word are enough to find nearly every race. Each layer has one
  /// record for each word, and is allocated only when the earlier layers are full.
  static constexpr std::size_t history_depth = 3;
  std::array<lazy_array<access_record>, history_depth> history{};
  /// A bit for each word that has been written. It is null for a variable that starts with a value.
  lazy_array<unsigned char> written{};
  bool has_host_records = false;

  [[nodiscard]] bool is_near(std::uintptr_t address) const {
    return address - begin + margin < bytes + 2 * margin;
  }
  [[nodiscard]] std::size_t word_at(std::uintptr_t address) const {
    return address / 4 - begin / 4;
  }

  access_record& history_at(std::size_t layer, std::size_t word) {
    if (!history[layer]) history[layer] = make_lazy_array<access_record>(bytes / 4 + 1);
    return history[layer][word];
  }

  void start_unwritten() { written = make_lazy_array<unsigned char>(bytes / 32); }
  void note_written(std::uintptr_t address, std::size_t count) const {
    if (!written) return;
    const std::size_t last = word_at(address + count - 1);
    for (std::size_t word = word_at(address); word <= last; word += 8 - word % 8) {
      const auto bits = static_cast<unsigned char>(
          0xffU >> (7 - std::min<std::size_t>(last - word, 7)) << word % 8);
      // Several host threads may be writing pinned memory.
      if ((written[word / 8] & bits) != bits) std::atomic_ref(written[word / 8]) |= bits;
    }
  }
  /// Code without the checks, such as `fread`, may have written the word. So it must also still
  /// hold junk.
  [[nodiscard]] bool is_unwritten(std::uintptr_t address) const {
    if (!written || (written[word_at(address) / 8] >> word_at(address) % 8 & 1U) != 0) return false;
    const std::uintptr_t first = address & ~std::uintptr_t{3};
    const std::span word(std::bit_cast<const unsigned char*>(first),
                         std::min<std::size_t>(4, begin + bytes - first));
    return std::ranges::all_of(word, [](unsigned char byte) { return byte == junk; });
  }
};

/// Supplies all simulated allocations from one stretch of addresses, so that one comparison tells
/// whether an address is among them. Allocations are far apart, and addresses are reused only after
/// the whole stretch has been used. So a stray or stale pointer does not reach another allocation.
class heap {
 public:
  /// Each allocation has at least one unit of unused addresses on each side.
  static constexpr std::size_t unit = std::size_t{64} << 10U;

  [[nodiscard]] static bool contains(std::uintptr_t address) { return address - begin < size; }
  /// Returns the allocation that is at or near an address in the heap, or null.
  [[nodiscard]] region* near(std::uintptr_t address) const {
    return owners_[(address - begin) / unit];
  }

  /// Returns null if there is no room.
  region* allocate(std::size_t bytes, region_kind kind) {
    if (size == 0 && !reserve()) return nullptr;
    const std::size_t count = (bytes + unit - 1) / unit + 2;
    std::size_t free = 0;
    for (std::size_t tried = 0; free < count; ++next_, ++tried) {
      if (tried == 2 * units) return nullptr;
      if (next_ == units) next_ = free = 0;
      free = owners_[next_] == nullptr || owners_[next_]->kind == region_kind::freed ? free + 1 : 0;
    }
    region* made =
        &regions_.emplace_back(region{begin + (next_ - count + 1) * unit, bytes, kind, unit});
    std::memset(std::bit_cast<void*>(made->begin), junk, bytes);
    made->start_unwritten();
    std::fill_n(&owners_[next_ - count], count, made);
    return made;
  }

  static void free(region& old) {
    old.kind = region_kind::freed;
    old.history = {};
    old.written.reset();
    madvise(std::bit_cast<void*>(old.begin), old.bytes, MADV_DONTNEED);
  }

 private:
  static constexpr std::size_t units = (std::size_t{64} << 30U) / unit;

  bool reserve() {
    void* memory = mmap(nullptr, units * unit, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return false;
    owners_ = make_lazy_array<region*>(units);
    begin = reinterpret_cast<std::uintptr_t>(memory);
    size = units * unit;
    return true;
  }

  static inline std::uintptr_t begin = 0;
  static inline std::size_t size = 0;
  lazy_array<region*> owners_;
  /// A freed allocation stays here, so that a message can name it.
  std::deque<region> regions_;
  std::size_t next_ = 0;
};

/// The variables of the modules that have kernels, by the memory that each is in.
class variable_list {
 public:
  void add(const module& code) {
    if (std::ranges::find(modules_, &code) != modules_.end()) return;
    modules_.push_back(&code);
    for (const variable& each : code.variables) {
      const auto has = [&](std::string_view part) {
        return each.symbol.find(part) != std::string::npos;
      };
      region found{reinterpret_cast<std::uintptr_t>(each.bytes.data()), each.bytes.size(),
                   region_kind::host, 0, each.symbol.c_str()};
      if (has("B11dstl_shared")) {
        found.kind = region_kind::shared;
        found.margin = has(guarded_prefix) ? guard_bytes : 0;
        found.begin += found.margin;
        found.bytes -= 2 * found.margin;
      } else if (has("B13dstl_constant")) {
        found.kind = region_kind::constant;
      } else if (has("B12dstl_managed")) {
        found.kind = region_kind::managed;
      } else if (has("B11dstl_device")) {
        found.kind = region_kind::device;
      } else if (!each.is_writable || has("B14dstl_reference") || is_the_librarys(each.symbol)) {
        found.kind = region_kind::unchecked;
      } else if (each.symbol.starts_with("_ZZ")) {
        found.kind = region_kind::managed;  // A function's static variable may be in either memory.
      }
      if (each.is_writable && is_declared_for_device(found)) {
        device_begin = std::min(device_begin, found.begin);
        device_end = std::max(device_end, found.begin + found.bytes);
      }
      regions_.emplace(found.begin - found.margin, std::move(found));
    }
  }

  [[nodiscard]] static bool may_be_on_device(std::uintptr_t address) {
    return address >= device_begin && address < device_end;
  }

  /// Returns the variable that is at or near an address, or null.
  region* near(std::uintptr_t address) {
    const auto after = regions_.upper_bound(address);
    return after != regions_.begin() && std::prev(after)->second.is_near(address)
               ? &std::prev(after)->second
               : nullptr;
  }

  /// Returns the `__device__` or `__constant__` variable that an address is a little past, or null.
  region* overrun_by(std::uintptr_t address) {
    constexpr std::size_t reach = 4096;
    if (address < device_begin) return nullptr;
    for (auto each = regions_.upper_bound(address); each != regions_.begin();) {
      region& before = (--each)->second;
      if (address - before.begin >= before.bytes + reach) break;
      if (before.begin < device_end && is_declared_for_device(before)) return &before;
    }
    return nullptr;
  }

 private:
  static bool is_declared_for_device(const region& variable) {
    return variable.kind == region_kind::device || variable.kind == region_kind::constant ||
           (variable.kind == region_kind::managed &&
            !std::string_view(variable.symbol).starts_with("_ZZ"));
  }
  static bool is_the_librarys(const std::string& symbol) {
    return symbol.starts_with("_ZN4dstl") || symbol.starts_with("_ZZN4dstl") ||
           symbol == "threadIdx" || symbol == "blockIdx" || symbol == "blockDim" ||
           symbol == "gridDim";
  }

  static inline std::uintptr_t device_begin = UINTPTR_MAX;
  static inline std::uintptr_t device_end = 0;
  std::vector<const module*> modules_;
  std::map<std::uintptr_t, region> regions_;
};

}  // namespace dstl::detail::simulator::checks
