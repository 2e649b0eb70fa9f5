#include "support/fickle_disk.hpp"

namespace linnet::test {

/// SQLite's side. Each file is the real file system's, followed by what is needed to step in.
struct FickleDisk::Calls {
  struct Tail {
    FickleDisk* disk;
    Platter* platter;
    const sqlite3_io_methods* real;
    sqlite3_io_methods methods;
  };

  static Tail& tail_of(sqlite3_file* file) {
    const char* const methods = reinterpret_cast<const char*>(file->pMethods);
    return *reinterpret_cast<Tail*>(const_cast<char*>(methods) - offsetof(Tail, methods));
  }

  static FickleDisk& disk_of(sqlite3_vfs* shim) { return *static_cast<FickleDisk*>(shim->pAppData); }

  static int open(sqlite3_vfs* shim, const char* name, sqlite3_file* file, int flags, int* granted) {
    FickleDisk& disk = disk_of(shim);
    const std::scoped_lock lock(disk.mutex_);
    file->pMethods = nullptr;
    if (!disk.step()) return SQLITE_CANTOPEN;
    const int status = disk.real_.xOpen(&disk.real_, name, file, flags, granted);
    if (status != SQLITE_OK || name == nullptr) return status;
    Tail& tail = *new (reinterpret_cast<char*>(file) + disk.real_.szOsFile)
                     Tail{&disk, &disk.platters_[name], file->pMethods, *file->pMethods};
    tail.methods.xRead = read;
    tail.methods.xWrite = write;
    tail.methods.xTruncate = truncate;
    tail.methods.xSync = sync;
    tail.methods.xFileSize = measure;
    file->pMethods = &tail.methods;
    return SQLITE_OK;
  }

  static int remove(sqlite3_vfs* shim, const char* name, int /*syncs*/) {
    FickleDisk& disk = disk_of(shim);
    const std::scoped_lock lock(disk.mutex_);
    if (!disk.step()) return SQLITE_IOERR_DELETE;
    disk.platters_[name] = {};
    return disk.real_.xDelete(&disk.real_, name, 0);
  }

  static int read(sqlite3_file* file, void* bytes, int size, sqlite3_int64 at) {
    const Tail& tail = tail_of(file);
    const std::scoped_lock lock(tail.disk->mutex_);
    return tail.disk->step() ? tail.real->xRead(file, bytes, size, at) : SQLITE_IOERR_READ;
  }

  static int measure(sqlite3_file* file, sqlite3_int64* size) {
    const Tail& tail = tail_of(file);
    const std::scoped_lock lock(tail.disk->mutex_);
    return tail.disk->step() ? tail.real->xFileSize(file, size) : SQLITE_IOERR_FSTAT;
  }

  static int write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 start) {
    constexpr std::size_t sector = 512;
    const Tail& tail = tail_of(file);
    const std::scoped_lock lock(tail.disk->mutex_);
    if (!tail.disk->step()) return SQLITE_IOERR_WRITE;
    std::string_view rest(static_cast<const char*>(bytes), size);
    for (auto at = static_cast<std::size_t>(start); !rest.empty();) {
      const std::string_view piece = rest.substr(0, sector - at % sector);
      tail.platter->unsynced.push_back({at, std::string(piece)});
      rest.remove_prefix(piece.size());
      at += piece.size();
    }
    return tail.real->xWrite(file, bytes, size, start);
  }

  static int truncate(sqlite3_file* file, sqlite3_int64 size) {
    const Tail& tail = tail_of(file);
    const std::scoped_lock lock(tail.disk->mutex_);
    if (!tail.disk->step()) return SQLITE_IOERR_TRUNCATE;
    tail.platter->unsynced.push_back({static_cast<std::size_t>(size), ""});
    return tail.real->xTruncate(file, size);
  }

  static int sync(sqlite3_file* file, int /*flags*/) {
    const Tail& tail = tail_of(file);
    const std::scoped_lock lock(tail.disk->mutex_);
    const bool goes_well = tail.disk->step();
    if (goes_well) {
      for (const Change& change : tail.platter->unsynced) change.apply_to(tail.platter->synced);
    }
    if (tail.disk->has_power_) tail.platter->unsynced.clear();
    return goes_well ? SQLITE_OK : SQLITE_IOERR_FSYNC;
  }
};

FickleDisk::FickleDisk(Fault fault, std::uint64_t step)
    : fault_(fault), failing_step_(step), real_(*sqlite3_vfs_find(nullptr)), shim_(real_) {
  shim_.zName = "fickle";
  shim_.szOsFile += sizeof(Calls::Tail);
  shim_.pAppData = this;
  shim_.xOpen = Calls::open;
  shim_.xDelete = Calls::remove;
  sqlite3_vfs_register(&shim_, 1);
}

FickleDisk::~FickleDisk() {
  sqlite3_vfs_unregister(&shim_);
  sqlite3_vfs_register(&real_, 1);
}

bool FickleDisk::has_failed() const {
  const std::scoped_lock lock(mutex_);
  return steps_ > failing_step_;
}

void FickleDisk::cut_power() {
  const std::scoped_lock lock(mutex_);
  has_power_ = false;
}

void FickleDisk::restore_power() {
  const std::scoped_lock lock(mutex_);
  std::mt19937_64 random(failing_step_);
  // With half of the sectors gone, no page would be whole.
  std::bernoulli_distribution survives(failing_step_ % 2 == 0 ? 0.5 : 0.97);
  for (auto& [path, platter] : platters_) {
    for (const Change& change : std::exchange(platter.unsynced, {})) {
      if (fault_ != Fault::power_cut && survives(random)) change.apply_to(platter.synced);
    }
    if (std::filesystem::exists(path)) std::ofstream(path, std::ios::binary) << platter.synced;
  }
  has_power_ = true;
  failing_step_ = UINT64_MAX;
}

bool FickleDisk::step() {
  if (!has_power_) return false;
  if (steps_++ != failing_step_) return true;
  has_power_ = fault_ == Fault::hiccup;
  return false;
}

void FickleDisk::Change::apply_to(std::string& image) const {
  image.resize(bytes.empty() ? at : std::max(image.size(), at + bytes.size()));
  image.replace(at, bytes.size(), bytes);
}

}  // namespace linnet::test
