import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import type { Stats, Totals } from "../../api/types";
import { usePaintedTheme } from "../../shell/theme";
import { plural, shortCount } from "../../text/numbers";
import { bucketName, countSteps, tickNames, tickSteps } from "./bucket-names";

// Buckets go by their position, so that months and days of unequal length are evenly spaced.
const dataOf = ({ series, previous }: Stats): uPlot.AlignedData => [
  series.map((_, at) => at),
  series.map((_, at) => previous?.series[at]?.clicks ?? null),
  series.map(({ clicks }) => clicks),
];

function optionsFor(element: HTMLElement, stats: () => Stats, onCursor: (plot: uPlot) => void): uPlot.Options {
  const style = getComputedStyle(element);
  const color = (name: string) => style.getPropertyValue(`--${name}`).trim();
  const axis = { stroke: color("soft"), font: `12px ${style.fontFamily}`, ticks: { show: false } };
  const fill = ({ ctx, bbox }: uPlot) => {
    const fade = ctx.createLinearGradient(0, bbox.top, 0, bbox.top + bbox.height);
    fade.addColorStop(0, `${color("chart")}40`);
    fade.addColorStop(1, `${color("chart")}00`);
    return fade;
  };
  // A lone bucket makes no line.
  const line = { paths: uPlot.paths.spline?.(), points: { show: () => stats().series.length === 1, size: 8 } };
  return {
    width: element.clientWidth,
    height: element.clientHeight,
    padding: [12, 26, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      drag: { x: false, y: false },
      points: {
        size: 9,
        width: 2,
        fill: color("surface"),
        stroke: (_, series) => color(series === 1 ? "soft" : "chart"),
      },
    },
    scales: {
      x: { time: false, range: () => (stats().series.length > 1 ? [0, stats().series.length - 1] : [-1, 1]) },
      y: { range: (_, __, most) => [0, Math.max(4, most * 1.08)] },
    },
    axes: [
      {
        ...axis,
        grid: { show: false },
        size: 48,
        gap: 9,
        lineGap: 1.3,
        space: 72,
        incrs: () => tickSteps(stats()),
        values: (_, ticks) => tickNames(stats(), ticks).map((lines) => lines.join("\n")),
      },
      {
        ...axis,
        grid: { stroke: color("line"), width: 1 },
        size: 52,
        space: 32,
        incrs: countSteps,
        values: (_, ticks) => ticks.map(shortCount),
      },
    ],
    series: [
      {},
      { ...line, stroke: color("soft"), width: 1.25, dash: [4 * devicePixelRatio, 4 * devicePixelRatio] },
      { ...line, stroke: color("chart"), width: 2, fill },
    ],
    hooks: { setCursor: [onCursor] },
  };
}

function Bucket({ stats, totals, at }: { stats: Stats; totals: Totals | undefined; at: number }) {
  const bucket = totals?.series[at];
  if (!bucket) return null;
  return (
    <>
      <strong>{plural(bucket.clicks, "click")}</strong>
      {bucketName(stats, totals, at)}
    </>
  );
}

export function Chart({ stats }: { stats: Stats }) {
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const latest = useRef(stats);
  latest.current = stats;
  const [pointed, setPointed] = useState<{ at: number; left: number } | null>(null);
  const theme = usePaintedTheme();

  useLayoutEffect(() => {
    const element = frame.current as HTMLDivElement;
    const onCursor = (chart: uPlot) => {
      const at = chart.cursor.idx;
      setPointed(at == null ? null : { at, left: chart.over.offsetLeft + chart.valToPos(at, "x") });
    };
    const chart = new uPlot(
      optionsFor(element, () => latest.current, onCursor),
      dataOf(latest.current),
      element,
    );
    const resizing = new ResizeObserver(() => {
      // It has no size while the page is printed.
      if (element.clientWidth > 0) chart.setSize({ width: element.clientWidth, height: element.clientHeight });
    });
    resizing.observe(element);
    plot.current = chart;
    return () => {
      resizing.disconnect();
      chart.destroy();
    };
  }, [theme]);
  useLayoutEffect(() => plot.current?.setData(dataOf(stats)), [stats]);

  const before = stats.previous ? `, against ${plural(stats.previous.clicks, "click")} in the period before` : "";
  const summary = `A chart of ${plural(stats.clicks, "click")} by ${stats.interval}, from ${bucketName(stats, stats, 0)}${before}`;
  return (
    <div class="chart">
      <div ref={frame} class="chart-frame" role="img" aria-label={summary} />
      {pointed && (
        <div class="tooltip" style={{ "--left": `${pointed.left}px` }}>
          <Bucket stats={stats} totals={stats} at={pointed.at} />
          <Bucket stats={stats} totals={stats.previous} at={pointed.at} />
        </div>
      )}
    </div>
  );
}
