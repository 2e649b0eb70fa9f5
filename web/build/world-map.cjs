const { feature } = require("topojson-client");
const atlas = require("world-atlas/countries-110m.json");
const isoCodes = require("i18n-iso-countries/codes.json");

const width = 1000;
const height = 440;

// Natural Earth draws these apart and gives them no ISO number. Addresses there are registered under these codes.
const codesByName = { Kosovo: "XK", "N. Cyprus": "CY", Somaliland: "SO" };

/** Each country's outline as an SVG path, by its ISO 3166-1 code. */
async function worldMap() {
  const { geoNaturalEarth1, geoPath } = await importEsm("d3-geo");
  const codesByNumber = new Map(isoCodes.map(([code, , number]) => [number, code]));
  const codeOf = (land) => codesByNumber.get(land.id) ?? codesByName[land.properties.name];
  const features = feature(atlas, atlas.objects.countries).features.filter((land) => codeOf(land) !== "AQ");
  const projection = geoNaturalEarth1()
    .rotate([-11, 0])
    .fitSize([width, height], { type: "FeatureCollection", features });
  const draw = geoPath(projection).digits(1);
  const countries = {};
  for (const land of features) countries[codeOf(land)] = (countries[codeOf(land)] ?? "") + draw(land);
  return { width, height, countries };
}

/** `import()` alone does not look on NODE_PATH. */
const importEsm = (name) => import(require("node:url").pathToFileURL(require.resolve(name)));

module.exports = { worldMap };
