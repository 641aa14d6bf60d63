// The version of dstl. CMakeLists.txt reads it from here.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): they are for #if.
/// The first part of the version.
#define DSTL_VERSION_MAJOR 0
/// The second part.
#define DSTL_VERSION_MINOR 2
/// The third part.
#define DSTL_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// As one number: 1.2.3 is 10203.
#define DSTL_VERSION (DSTL_VERSION_MAJOR * 10000 + DSTL_VERSION_MINOR * 100 + DSTL_VERSION_PATCH)
