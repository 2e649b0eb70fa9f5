// Goes before every file of a sanitized build. Debian builds Abseil without AddressSanitizer, and from 2023
// on its hash tables are laid out differently with it. So its headers must not learn of the sanitizer.
#pragma once

#include <absl/base/config.h>

#undef ABSL_HAVE_ADDRESS_SANITIZER
