const fs = require("node:fs");

// Leaves an equal file untouched, so that configuring again rebuilds nothing that is made from it.
module.exports = function writeIfChanged(file, content) {
  if (!fs.existsSync(file) || fs.readFileSync(file, "utf8") !== content) fs.writeFileSync(file, content);
};
