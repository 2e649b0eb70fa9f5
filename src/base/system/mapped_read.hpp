#pragma once

namespace linnet {

/// While one exists, its thread reads zeros from the part of a mapped file that has been cut off. Without it,
/// somebody who copies a new file over a mapped one would kill the process, by SIGBUS. The zeros stay in the
/// mapping, so the caller must notice the change, and map the file anew.
class MappedRead {
 public:
  MappedRead();
  ~MappedRead();
  MappedRead(const MappedRead&) = delete;
  MappedRead& operator=(const MappedRead&) = delete;
};

}  // namespace linnet
