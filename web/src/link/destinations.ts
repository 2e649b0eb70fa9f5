import type { Link } from "../api/types";
import { bare } from "../text/urls";

type Routed = Pick<Link, "long_url" | "split">;

/** Where visitors go who meet no rule. A split takes the place of `long_url`, and a weight of 0 gets nobody. */
export function destinationsOf({ long_url, split }: Routed) {
  const visited = split.filter(({ weight }) => weight > 0).map((variant) => variant.long_url);
  return visited.length > 0 ? [...new Set(visited)] : [long_url];
}

/** For one line of text. */
export const destinationText = (link: Routed) => destinationsOf(link).map(bare).join(" or ");
