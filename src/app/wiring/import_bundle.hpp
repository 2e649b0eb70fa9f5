#pragma once

#include "app/wiring/foundation.hpp"
#include "app/wiring/link_bundle.hpp"
#include "usecases/imports/import_files.hpp"

namespace linnet {

/// Importing files of links.
struct ImportBundle {
  ImportBundle(const Foundation& on, SafetyBundle& safety, LinkBundle& links);

  ImportLinks take_links;
  ImportFiles files;
};

}  // namespace linnet
