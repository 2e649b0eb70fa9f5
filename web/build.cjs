// Usage: node build.cjs OUTDIR. The packages may be in web/node_modules or on NODE_PATH.

const fs = require("node:fs");
const path = require("node:path");
const esbuild = require("esbuild");
const { closeMap, worldMap } = require("./build/world-map.cjs");
const { apiReference } = require("./build/api-reference.cjs");

const openapi = path.join(__dirname, "../openapi.yaml");

/** Lets the source import data that is worked out here, as `generated:NAME`. */
function generated(makers) {
  return {
    name: "generated",
    setup(build) {
      build.onResolve({ filter: /^generated:/ }, (module) => ({
        path: module.path.slice("generated:".length),
        namespace: "generated",
      }));
      build.onLoad({ filter: /./, namespace: "generated" }, async (module) => ({
        contents: `export default JSON.parse(${JSON.stringify(JSON.stringify(await makers[module.path]()))})`,
      }));
    },
  };
}

async function bundle(outdir, options) {
  const { metafile } = await esbuild.build({
    absWorkingDir: __dirname,
    outdir: path.join(outdir, "assets"),
    nodePaths: (process.env.NODE_PATH ?? "")
      .split(path.delimiter)
      .filter(Boolean)
      .map((folder) => path.resolve(folder)),
    entryNames: "[name]-[hash]",
    chunkNames: "[name]-[hash]",
    assetNames: "[name]-[hash]",
    loader: { ".svg": "file" },
    target: ["chrome111", "firefox121", "safari16.4"],
    bundle: true,
    minify: true,
    metafile: true,
    logLevel: "warning",
    ...options,
  });
  return metafile.outputs;
}

const urlOf = (file) => `assets/${path.basename(file)}`;

/** The chunks that a file cannot start without, so that the page can ask for all of them at once. */
function staticImports(outputs, file, found = new Set()) {
  for (const { kind, path: chunk } of outputs[file].imports) {
    if (kind === "import-statement" && !found.has(chunk)) staticImports(outputs, chunk, found.add(chunk));
  }
  return found;
}

async function main(outdir) {
  fs.rmSync(outdir, { recursive: true, force: true });
  const plugins = [
    generated({ "world-map": worldMap, "close-map": closeMap, "api-reference": () => apiReference(openapi) }),
  ];
  const outputs = {
    ...(await bundle(outdir, { entryPoints: ["src/main.tsx"], format: "esm", splitting: true, plugins })),
    ...(await bundle(outdir, { entryPoints: ["src/first-paint.ts", "src/styles/app.css"] })),
  };
  await bundle(outdir, { entryPoints: ["src/entry/password-form.ts"], outdir, entryNames: "[name]" });
  const built = (entry) => Object.keys(outputs).find((file) => outputs[file].entryPoint === entry);
  const slots = {
    icon: urlOf(Object.keys(outputs).find((file) => file.endsWith(".svg"))),
    style: urlOf(built("src/styles/app.css")),
    firstPaint: urlOf(built("src/first-paint.ts")),
    main: urlOf(built("src/main.tsx")),
    preloads: [...staticImports(outputs, built("src/main.tsx"))]
      .map((chunk) => `<link rel="modulepreload" href="${urlOf(chunk)}">`)
      .join("\n"),
  };
  const page = fs.readFileSync(path.join(__dirname, "src/index.html"), "utf8");
  fs.writeFileSync(
    path.join(outdir, "index.html"),
    page.replace(/\{\{(\w+)\}\}/g, (_, slot) => slots[slot]),
  );
  fs.copyFileSync(openapi, path.join(outdir, "openapi.yaml"));
}

if (process.argv.length !== 3) {
  console.error("Usage: node build.cjs OUTDIR");
  process.exit(2);
}
main(path.resolve(process.argv[2])).catch((failure) => {
  console.error(failure.message);
  process.exit(1);
});
