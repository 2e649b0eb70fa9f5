// build.cjs makes these modules.

declare module "generated:world-map" {
  const map: { width: number; height: number; countries: Record<string, string> };
  export default map;
}

declare module "generated:api-reference" {
  const reference: import("./reference/reference").Reference;
  export default reference;
}
