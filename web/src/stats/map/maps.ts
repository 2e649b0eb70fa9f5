export { CityMap } from "./city-map";
export { WorldMap } from "./world-map";
