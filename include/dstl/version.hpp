// Defines the version of dstl. CMakeLists.txt reads the version from this file.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): these must be macros, so that #if can test them.
/// The major version number.
#define DSTL_VERSION_MAJOR 0
/// The minor version number.
#define DSTL_VERSION_MINOR 2
/// The patch version number.
#define DSTL_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// The whole version as one number. For example, version 1.2.3 is 10203.
#define DSTL_VERSION (DSTL_VERSION_MAJOR * 10000 + DSTL_VERSION_MINOR * 100 + DSTL_VERSION_PATCH)
