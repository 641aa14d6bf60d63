// The version of dstl. CMakeLists.txt reads it from here.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): they are for #if.
#define DSTL_VERSION_MAJOR 0
#define DSTL_VERSION_MINOR 1
#define DSTL_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// As one number: 1.2.3 is 10203.
#define DSTL_VERSION (DSTL_VERSION_MAJOR * 10000 + DSTL_VERSION_MINOR * 100 + DSTL_VERSION_PATCH)
