// build.cjs makes these modules.

declare module "generated:world-map" {
  const map: import("./stats/map/atlas").WorldAtlas;
  export default map;
}

declare module "generated:close-map" {
  const map: import("./stats/map/atlas").CloseAtlas;
  export default map;
}

declare module "generated:api-reference" {
  const reference: import("./reference/reference").Reference;
  export default reference;
}
