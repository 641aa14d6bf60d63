// Replaces a file by writing a draft and renaming it, so that a failure leaves the old file intact.
#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <system_error>

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <dstl/runtime/non_copyable.hpp>

namespace dstl::detail {

/// Returns the regular file that `path` names or would create, after following symbolic links.
/// Returns nothing for a device, a pipe, or the name of an open descriptor such as /dev/stdout.
inline std::optional<std::filesystem::path> replaceable_file(std::filesystem::path path) {
  namespace fs = std::filesystem;
  const fs::file_status status = fs::status(path);  // This throws if the links form a loop.
  if (fs::exists(status) && !fs::is_regular_file(status)) return {};
  for (path = fs::absolute(path);; path = path.parent_path() / fs::read_symlink(path)) {
    const std::string folder = fs::canonical(path.parent_path()).string();
    if (folder.starts_with("/proc/") || folder == "/dev/fd") return {};
    if (!fs::is_symlink(path)) return path;
  }
}

/// A temporary file near `target`, which is deleted unless it has been renamed to replace the
/// target. The file gets its own directory, because creating a directory is the portable way to
/// claim a unique name.
class draft_file : non_copyable {
 public:
  draft_file(const std::filesystem::path& target, const std::string& failure) : target_(target) {
    std::error_code error;
    for (int n = 0; !error || error == std::errc::file_exists; ++n) {
      folder_ = target.parent_path() / (".dstl-draft-" + std::to_string(n));
      if (std::filesystem::create_directory(folder_, error)) return;
    }
    throw std::system_error(error, failure + ", since its folder has no room for a draft or " +
                                       "forbids one; pass a std::ofstream to write in place");
  }
  ~draft_file() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] std::filesystem::path path() const { return folder_ / target_.filename(); }

  /// Creates the draft with the target's permissions. The target's owner and group are also copied,
  /// if the process is allowed to set them.
  void copy_access() const {
    const std::ofstream created(path());
#ifndef _WIN32
    if (struct stat old{}; stat(target_.c_str(), &old) == 0) {
      for (const uid_t owner : {old.st_uid, static_cast<uid_t>(-1)}) {
        if (chown(path().c_str(), owner, old.st_gid) == 0) break;
      }
    }
#endif
    std::filesystem::permissions(path(), std::filesystem::status(target_).permissions());
  }

 private:
  std::filesystem::path target_;
  std::filesystem::path folder_;
};

/// Replaces the file `name` with what `write(path)` writes to `path`. If `write` fails, it must
/// return false with `errno` set.
template <class Write>
void replace_file(const std::string& name, const Write& write) {
  const std::string failure = "dstl: cannot write " + name;
  const auto require = [&](bool has_worked) {
    if (!has_worked) throw std::system_error(errno, std::generic_category(), failure);
  };
  try {
    const auto target = replaceable_file(name);
    if (!target) return require(write(name));
    const bool exists = std::filesystem::exists(*target);
    // Check that the target is writable, because a rename would replace even a read-only file.
    if (exists) require(std::ofstream(*target, std::ios::app).is_open());
    const draft_file draft(*target, failure);
    if (exists) draft.copy_access();
    require(write(draft.path().string()));
    std::filesystem::rename(draft.path(), *target);
  } catch (const std::filesystem::filesystem_error& error) {
    throw std::system_error(error.code(), failure);
  }
}

}  // namespace dstl::detail
