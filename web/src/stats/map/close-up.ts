// Which part of the world the map of cities shows.

import { type Box, type CloseAtlas, onCloseMap, type Point, type Position } from "./atlas";

export const closeUpSize = { width: 1000, height: 560 };

/** Whether the places are near enough to each other for the world map to waste its room. */
export function areClose(places: Position[]) {
  const spread = (degrees: number[]) => Math.max(...degrees) - Math.min(...degrees);
  return (
    places.length > 0 &&
    spread(places.map(({ longitude }) => longitude)) < 70 &&
    spread(places.map(({ latitude }) => latitude)) < 40
  );
}

/** In the atlas's units, about 300 km. Its outlines are too coarse for less. */
const leastHeight = 150;
const margin = 1.16;

/** The view that holds these countries and places, or null if the atlas has none of them. */
export function closeUp(atlas: CloseAtlas, countries: string[], places: Position[]) {
  const boxes = [
    ...countries.map((code) => atlas.countries[code]?.mainland).filter((box) => box !== undefined),
    ...places.map((place) => onCloseMap(atlas, place)).map(([x, y]): Box => [x, y, x, y]),
  ];
  if (boxes.length === 0) return null;
  const [left, right] = [Math.min(...boxes.map((box) => box[0])), Math.max(...boxes.map((box) => box[2]))];
  const [top, bottom] = [Math.min(...boxes.map((box) => box[1])), Math.max(...boxes.map((box) => box[3]))];
  const { width, height } = closeUpSize;
  const zoom = Math.min(width / (right - left), height / Math.max(bottom - top, leastHeight)) / margin;
  const shift: Point = [width / 2 - (zoom * (left + right)) / 2, height / 2 - (zoom * (top + bottom)) / 2];
  return {
    transform: `translate(${shift.join(" ")}) scale(${zoom})`,
    pointOf(place: Position): Point {
      const [x, y] = onCloseMap(atlas, place);
      return [shift[0] + zoom * x, shift[1] + zoom * y];
    },
  };
}
