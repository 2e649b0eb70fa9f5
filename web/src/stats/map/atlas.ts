// What build/world-map.cjs makes, and its two projections, with the formulas of d3-geo.

export type Point = [x: number, y: number];
export type Box = [left: number, top: number, right: number, bottom: number];

interface Placement {
  /** The longitude in the middle. */
  meridian: number;
  scale: number;
  origin: Point;
}

/** Coarse outlines in the Natural Earth projection, by country code. */
export interface WorldAtlas extends Placement {
  width: number;
  height: number;
  countries: Record<string, string>;
}

/** Finer outlines in Mercator's projection, with the box around each country's main part. */
export interface CloseAtlas extends Placement {
  countries: Record<string, { outline: string; mainland: Box }>;
}

export interface Position {
  latitude: number;
  longitude: number;
}

const radians = (degrees: number) => (degrees * Math.PI) / 180;

const projection =
  (project: (longitude: number, latitude: number) => Point) =>
  ({ meridian, scale, origin }: Placement, { latitude, longitude }: Position): Point => {
    const [x, y] = project(radians(((longitude - meridian + 540) % 360) - 180), radians(latitude));
    return [origin[0] + scale * x, origin[1] - scale * y];
  };

export const onWorldMap = projection((longitude, latitude) => {
  const [square, fourth] = [latitude ** 2, latitude ** 4];
  return [
    longitude * (0.8707 - 0.131979 * square + fourth * (-0.013791 + fourth * (0.003971 * square - 0.001529 * fourth))),
    latitude * (1.007226 + square * (0.015085 + fourth * (-0.044475 + 0.028874 * square - 0.005916 * fourth))),
  ];
});

const nearPole = radians(85);

export const onCloseMap = projection((longitude, latitude) => [
  longitude,
  Math.asinh(Math.tan(Math.max(-nearPole, Math.min(nearPole, latitude)))),
]);
