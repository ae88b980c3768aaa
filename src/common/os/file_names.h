#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

// Paths as plain strings, because the agent does without std::filesystem.

namespace jloupe {

// With its last slash. Empty for a path that has none.
std::string folderOf(const std::string& path);
std::string fileNameOf(const std::string& path);

// A path is its stem and then its extension, which is empty or starts with a dot: .jfr, .pb.gz.
std::string stemOf(const std::string& path);
std::string extensionOf(const std::string& path);

// "a/.NAME.jfr.lock" for "a/NAME.jfr" and ".lock".
std::string hiddenBeside(const std::string& path, std::string_view suffix);

// NAME.jfr, then NAME-PID.jfr, then NAME-PID-2.jfr: JVMs in containers often have the same pid.
std::string alternativeName(const std::string& path, pid_t pid, int attempt);

// What a chain of symbolic links ends in, whether or not that exists. A stranger's link in a
// folder such as /tmp is not followed.
std::string followLinks(std::string path);

// Empty if `path` is no symbolic link.
std::string targetOfLink(const std::string& path);

// The paths of all in the folder that holds `path`, written as `path` is.
std::vector<std::string> pathsBeside(const std::string& path);

}  // namespace jloupe
