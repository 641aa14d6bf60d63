// Causes a link error if a program mixes files that were built for different back ends. A linker's
// message shows only a symbol's name, so the names here tell the user how to fix the build.
#pragma once

#ifdef DSTL_BACKEND_HOST
#define DSTL_BACK_ENDS(own, other) own(host) other(simulator) other(cuda)
#elif defined(DSTL_BACKEND_SIMULATOR)
#define DSTL_BACK_ENDS(own, other) other(host) own(simulator) other(cuda)
#else
#define DSTL_BACK_ENDS(own, other) other(host) other(simulator) own(cuda)
#endif

#if (defined(__ELF__) || defined(__MINGW32__)) && !defined(__CUDA_ARCH__)

// This check catches a mismatch between object files. The linker keeps one copy of the function for
// each back end in use. Every copy defines the same label, so two back ends cause a duplicate
// definition, even under link-time optimisation.
#define DSTL_DEFINE_LABEL(name)                                     \
  [[gnu::used]] inline void dstl_label_for_##name() {               \
    asm(".globl dstl_build_every_file_with_the_same_DSTL_BACKEND\n" \
        "dstl_build_every_file_with_the_same_DSTL_BACKEND:");       \
  }
#define DSTL_NOTHING(name)

// This check catches a mismatch between a shared library and the program that uses it. Each defines
// its own back end's symbol as thread-local, and refers weakly to the other back ends' symbols as
// ordinary variables. The linker rejects an ordinary reference to a thread-local definition.
#define DSTL_SYMBOL(name) dstl_build_every_file_with_the_same_DSTL_BACKEND_found_##name
#define DSTL_DEFINE_SYMBOL(name) \
  [[gnu::weak, gnu::used, gnu::visibility("default")]] thread_local char DSTL_SYMBOL(name);
#define DSTL_REFER_TO_SYMBOL(name)                                         \
  [[gnu::weak, gnu::visibility("default")]] extern char DSTL_SYMBOL(name); \
  [[gnu::used]] static const char* const dstl_reference_to_##name = &DSTL_SYMBOL(name);

extern "C" {
DSTL_BACK_ENDS(DSTL_DEFINE_LABEL, DSTL_NOTHING)
#ifdef __ELF__
DSTL_BACK_ENDS(DSTL_DEFINE_SYMBOL, DSTL_REFER_TO_SYMBOL)  // NOLINT(misc-definitions-in-headers)
#endif
}

#undef DSTL_DEFINE_LABEL
#undef DSTL_NOTHING
#undef DSTL_SYMBOL
#undef DSTL_DEFINE_SYMBOL
#undef DSTL_REFER_TO_SYMBOL
#endif
#undef DSTL_BACK_ENDS
