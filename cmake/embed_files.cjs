// Usage: embed_files.cjs FOLDER OUTPUT.cpp
// Writes the source that compiles a folder's files in: as they are, and compressed in both usual ways.

const fs = require("node:fs");
const path = require("node:path");
const zlib = require("node:zlib");

const [folder, output] = process.argv.slice(2);

function filesUnder(prefix) {
  return fs
    .readdirSync(path.join(folder, prefix), { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() ? filesUnder(`${prefix}${entry.name}/`) : prefix + entry.name));
}

function literal(bytes) {
  const escaped = Array.from(bytes, (byte) => `\\${byte.toString(8)}`).join("");
  return `{"${escaped}", ${bytes.length}}`;
}

const entries = filesUnder("")
  .sort()
  .map((name) => {
    const plain = fs.readFileSync(path.join(folder, name));
    const forms = [plain, zlib.gzipSync(plain, { level: 9 }), zlib.brotliCompressSync(plain)];
    return `{${JSON.stringify(name)}, ${forms.map(literal).join(", ")}}`;
  });

fs.writeFileSync(
  output,
  `#include "api/app/bundle.hpp"
std::span<const linnet::api::BundledFile> linnet::api::bundled_files() {
  static constexpr BundledFile files[] = {${entries.join(",\n")}};
  return files;
}
`,
);
