// The chart on the screen is a canvas, which would print in the screen's width and colours. This one takes its place.

import type { Stats, Totals } from "../../api/types";
import { shortCount } from "../../text/numbers";
import { countSteps, tickNames, tickSteps } from "./bucket-names";

const [width, height] = [680, 200];
const plot = { left: 44, right: width - 24, top: 8, bottom: height - 36 };

const multiplesUpTo = (last: number, step: number) =>
  Array.from({ length: Math.floor(last / step) + 1 }, (_, at) => at * step);

export function PrintedChart({ stats }: { stats: Stats }) {
  const last = stats.series.length - 1;
  const before = stats.previous?.series.slice(0, last + 1) ?? [];
  const most = Math.max(4, ...[...stats.series, ...before].map(({ clicks }) => clicks));
  const countStep = countSteps.find((step) => most / step <= 4) ?? most;
  const top = Math.ceil(most / countStep) * countStep;
  const ticks = multiplesUpTo(last, tickSteps(stats).find((step) => last / step <= 8) ?? last);

  const x = (at: number) => plot.left + (plot.right - plot.left) * (last > 0 ? at / last : 0.5);
  const y = (clicks: number) => plot.bottom - ((plot.bottom - plot.top) * clicks) / top;
  const lineOf = (series: Totals["series"]) => `M${series.map(({ clicks }, at) => `${x(at)} ${y(clicks)}`).join("L")}`;
  return (
    <svg class="printed-chart" viewBox={`0 0 ${width} ${height}`} role="img" aria-label="Clicks over time">
      {multiplesUpTo(top, countStep).map((clicks) => (
        <g key={clicks}>
          <line x1={plot.left} x2={plot.right} y1={y(clicks)} y2={y(clicks)} />
          <text x={plot.left - 8} y={y(clicks) + 4} text-anchor="end">
            {shortCount(clicks)}
          </text>
        </g>
      ))}
      {tickNames(stats, ticks).flatMap((lines, tick) =>
        lines.map((text, line) => (
          <text key={`${tick} ${line}`} x={x(ticks[tick] ?? 0)} y={plot.bottom + 17 + 14 * line} text-anchor="middle">
            {text}
          </text>
        )),
      )}
      {before.length > 0 && <path class="before" d={lineOf(before)} />}
      <path d={lineOf(stats.series)} />
      {last === 0 && <circle cx={x(0)} cy={y(stats.clicks)} r={4} />}
    </svg>
  );
}
