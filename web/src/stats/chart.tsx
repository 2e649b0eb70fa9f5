import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import type { Interval, Stats } from "../api/types";
import { usePaintedTheme } from "../shell/theme";
import { plural, shortCount } from "../text/numbers";

type Formats = Record<"tick" | "full", Intl.DateTimeFormatOptions>;

const dayAndTime = { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" } as const;
const formats: Record<Interval, Formats> = {
  minute: { tick: { timeStyle: "short" }, full: dayAndTime },
  hour: { tick: { timeStyle: "short" }, full: dayAndTime },
  day: {
    tick: { day: "numeric", month: "short" },
    full: { weekday: "short", day: "numeric", month: "short", year: "numeric" },
  },
  month: { tick: { month: "short", year: "numeric" }, full: { month: "long", year: "numeric" } },
};

function bucketName({ series, interval }: Stats, at: number, form: keyof Formats) {
  const bucket = series[at];
  return bucket ? new Date(bucket.start).toLocaleString(undefined, formats[interval][form]) : "";
}

// Buckets go by their position, so that months and days of unequal length are evenly spaced.
const dataOf = ({ series }: Stats): uPlot.AlignedData => [
  series.map((_, at) => at),
  series.map(({ clicks }) => clicks),
];

const wholeSteps = Array.from({ length: 12 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();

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
  return {
    width: element.clientWidth,
    height: element.clientHeight,
    padding: [12, 26, 0, 0],
    legend: { show: false },
    cursor: {
      y: false,
      drag: { x: false, y: false },
      points: { size: 9, width: 2, fill: color("surface"), stroke: color("chart") },
    },
    scales: { x: { time: false }, y: { range: (_, __, most) => [0, Math.max(4, most * 1.08)] } },
    axes: [
      {
        ...axis,
        grid: { show: false },
        size: 32,
        space: 72,
        incrs: [1, 2, 3, 4, 6, 7, 10, 14, 20, 30, 60, 120, 240],
        values: (_, ticks) => ticks.map((at) => bucketName(stats(), at, "tick")),
      },
      {
        ...axis,
        grid: { stroke: color("line"), width: 1 },
        size: 52,
        space: 44,
        incrs: wholeSteps,
        values: (_, ticks) => ticks.map(shortCount),
      },
    ],
    series: [{}, { stroke: color("chart"), width: 2, fill, paths: uPlot.paths.spline?.(), points: { show: false } }],
    hooks: { setCursor: [onCursor] },
  };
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
    const resizing = new ResizeObserver(() =>
      chart.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    resizing.observe(element);
    plot.current = chart;
    return () => {
      resizing.disconnect();
      chart.destroy();
    };
  }, [theme]);
  useLayoutEffect(() => plot.current?.setData(dataOf(stats)), [stats]);

  const summary = `A chart of ${plural(stats.clicks, "click")} by ${stats.interval}, from ${bucketName(stats, 0, "full")}`;
  return (
    <div class="chart">
      <div ref={frame} class="chart-frame" role="img" aria-label={summary} />
      {pointed && (
        <div class="tooltip" style={{ "--left": `${pointed.left}px` }}>
          <strong>{plural(stats.series[pointed.at]?.clicks ?? 0, "click")}</strong>
          {bucketName(stats, pointed.at, "full")}
        </div>
      )}
    </div>
  );
}
