#pragma once

// What the process takes from the system that it runs on.

#include <cstdint>
#include <string>

namespace linnet {

/// The CPUs that the process may run on, or its container's quota if that is less.
std::uint32_t usable_cpus();

/// The user's home by the password database. Empty if there is none.
std::string home_directory();

/// A file that comes with the program: beside the binary in a build, and in share/linnet once installed.
std::string shipped_file(const std::string& name);

/// Raises the limit on open files as far as it goes, makes a closed pipe or a file size limit an error and
/// not a signal, has large blocks of memory given back, and keeps the stop signals for
/// `wait_for_stop_signal`. Call it before any thread starts.
void prepare_for_serving();

/// After this returns, a second such signal ends the process at once.
void wait_for_stop_signal();

}  // namespace linnet
