// The two maps. src/stats/map/atlas.ts describes what they hold, and projects a city onto each in the same way.

const { feature } = require("topojson-client");
const isoCodes = require("i18n-iso-countries/codes.json");

/** The longitude in the middle, which keeps Russia in one piece. */
const meridian = 11;

// Natural Earth draws these apart and gives them no ISO number. Addresses there are registered under these codes.
const codesByName = { Kosovo: "XK", "N. Cyprus": "CY", Somaliland: "SO" };
const codesByNumber = new Map(isoCodes.map(([code, , number]) => [number, code]));
const codeOf = (land) => codesByNumber.get(land.id) ?? codesByName[land.properties.name];

function landsOf(atlas) {
  const { features } = feature(atlas, atlas.objects.countries);
  return features.filter((land) => codeOf(land) && codeOf(land) !== "AQ");
}

const placementOf = (projection) => ({ meridian, scale: projection.scale(), origin: projection.translate() });

/** The whole world at a glance: each country's outline as an SVG path, by its ISO 3166-1 code. */
async function worldMap() {
  const [width, height] = [1000, 440];
  const { geoNaturalEarth1, geoPath } = await importEsm("d3-geo");
  const features = landsOf(require("world-atlas/countries-110m.json"));
  const projection = geoNaturalEarth1()
    .rotate([-meridian, 0])
    .fitSize([width, height], { type: "FeatureCollection", features });
  const draw = geoPath(projection).digits(1);
  const countries = {};
  for (const land of features) countries[codeOf(land)] = (countries[codeOf(land)] ?? "") + draw(land);
  return { width, height, countries, ...placementOf(projection) };
}

/** A country's rings of whole points, which are thinned out until they are `step` apart. */
function ringsOf(land, path, step) {
  const rings = [];
  const add = (x, y) => {
    const ring = rings.at(-1);
    const last = ring.at(-1);
    if (!last || Math.hypot(x - last[0], y - last[1]) >= step) ring.push([Math.round(x), Math.round(y)]);
  };
  const moveTo = (x, y) => rings.push([]) && add(x, y);
  path.context({ moveTo, lineTo: add, closePath() {} })(land);
  const kept = rings.filter((ring) => ring.length > 2);
  return kept.length === 0 && step > 1 ? ringsOf(land, path, 1) : kept;
}

function outlineOf([first, ...rest]) {
  const steps = rest.map(([x, y], at) => {
    const [lastX, lastY] = rest[at - 1] ?? first;
    return `${x - lastX} ${y - lastY}`;
  });
  return `M${first.join(" ")}l${steps.join(" ")}z`.replaceAll(" -", "-");
}

function boxOf(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** Leaves out what is small beside the largest part, such as French Guiana or Alaska. */
function mainlandOf({ geometry }, geoArea) {
  const polygons = geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates;
  const areas = polygons.map((coordinates) => geoArea({ type: "Polygon", coordinates }));
  return { type: "MultiPolygon", coordinates: polygons.filter((_, at) => areas[at] >= Math.max(...areas) / 4) };
}

/** For looking at a country or a few. Mercator's projection keeps their shapes, wherever they are. */
async function closeMap() {
  const { geoArea, geoMercator, geoPath } = await importEsm("d3-geo");
  const width = 16_000;
  const projection = geoMercator()
    .rotate([-meridian, 0])
    .scale(width / (2 * Math.PI))
    .translate([width / 2, width / 2]);
  const path = geoPath(projection);
  const countries = {};
  const lands = landsOf(require("world-atlas/countries-50m.json")).sort((a, b) => geoArea(b) - geoArea(a));
  for (const land of lands) {
    const rings = ringsOf(land, path, 7);
    if (rings.length === 0) continue;
    // Of two lands with one code, the larger comes first.
    const mainland = ringsOf(mainlandOf(land, geoArea), path, 1).flat();
    countries[codeOf(land)] ??= { outline: "", mainland: boxOf(mainland.length > 0 ? mainland : rings.flat()) };
    countries[codeOf(land)].outline += rings.map(outlineOf).join("");
  }
  return { countries, ...placementOf(projection) };
}

/** `import()` alone does not look on NODE_PATH. */
const importEsm = (name) => import(require("node:url").pathToFileURL(require.resolve(name)));

module.exports = { closeMap, worldMap };
