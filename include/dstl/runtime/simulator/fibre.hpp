// A fibre: a separate stack on which one thread of a kernel runs, so that the thread can be
// suspended and resumed.
//
// The implementation uses Boost.Context's low-level context switch. Boost's `fiber` class would
// unwind a stopped kernel by throwing an exception through it, and does not inform AddressSanitizer
// of switches.
#pragma once

#include <cstddef>
#include <span>

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#ifdef __SANITIZE_ADDRESS__
#define DSTL_HAS_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define DSTL_HAS_ADDRESS_SANITIZER
#endif
#endif

#ifdef DSTL_HAS_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define DSTL_TELL_SANITIZER(...) __VA_ARGS__
// Marks a function whose frame is discarded with its fibre. Such a frame must not leave
// AddressSanitizer's poison on the stack.
#define DSTL_NEVER_UNWOUND __attribute__((no_sanitize_address))
#else
#define DSTL_TELL_SANITIZER(...)
#define DSTL_NEVER_UNWOUND
#endif

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#define DSTL_TELL_VALGRIND(...) static_cast<void>(__VA_ARGS__)
#else
#define DSTL_TELL_VALGRIND(...)
#endif

namespace dstl::detail::simulator {

class fibre {
 public:
  /// Creates a fibre that represents the calling host thread, and has no stack of its own.
  fibre() = default;

  /// Creates a fibre with its own stack. The stack is never freed, because fibres are reused for
  /// later threads.
  static fibre* with_stack() {
    static std::size_t made = 0;
    const auto stack = boost::context::protected_fixedsize_stack(stack_bytes + 4096).allocate();
    auto* result = new fibre;
    // Stagger the stacks. If all started at the same offset in a page, they would compete for the
    // same cache sets.
    result->bottom_ = static_cast<char*>(stack.sp) - made++ % 21 * 192 - stack_bytes;
    result->bytes_ = stack_bytes;
    DSTL_TELL_VALGRIND(VALGRIND_STACK_REGISTER(result->bottom_, stack.sp));
    return result;
  }

  /// Makes the next switch to this fibre call `body`, which must neither return nor throw.
  void start(void (*body)()) {
    body_ = body;
    context_ = boost::context::detail::make_fcontext(
        static_cast<char*>(const_cast<void*>(bottom_)) + bytes_, bytes_, enter);
  }

  /// Suspends this fibre, which must be the running one, and resumes `next`. Returns when another
  /// fibre switches back.
  DSTL_NEVER_UNWOUND void switch_to(fibre& next) {
    next_ = &next;
    DSTL_TELL_SANITIZER(__sanitizer_start_switch_fiber(&frames_, next.bottom_, next.bytes_);)
    arrive(boost::context::detail::jump_fcontext(next.context_, this));
  }

  [[nodiscard]] std::span<const char> stack() const {
    return {static_cast<const char*>(bottom_), bytes_};
  }

  /// Makes the stack reusable after its body was stopped part-way.
  void abandon() { DSTL_TELL_SANITIZER(__asan_unpoison_memory_region(bottom_, bytes_);) }

 private:
  /// A GPU allows a thread 512 KiB of stack. This is more, because a debug build's frames are
  /// larger than a GPU's.
  static constexpr std::size_t stack_bytes = std::size_t{1} << 20U;

  DSTL_NEVER_UNWOUND static void enter(boost::context::detail::transfer_t from) {
    fibre* self = static_cast<fibre*>(from.data)->next_;
    self->arrive(from);
    self->body_();
  }

  DSTL_NEVER_UNWOUND void arrive(boost::context::detail::transfer_t from) {
    auto* previous = static_cast<fibre*>(from.data);
    DSTL_TELL_SANITIZER(
        __sanitizer_finish_switch_fiber(frames_, &previous->bottom_, &previous->bytes_);)
    previous->context_ = from.fctx;
  }

  const void* bottom_ = nullptr;
  std::size_t bytes_ = 0;
  void (*body_)() = nullptr;
  boost::context::detail::fcontext_t context_ = nullptr;
  fibre* next_ = nullptr;
  [[maybe_unused]] void* frames_ = nullptr;  ///< AddressSanitizer's saved fake stack.
};

}  // namespace dstl::detail::simulator
