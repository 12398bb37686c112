// Draws a plot with uPlot, in the theme's colours.
import uPlot from "uplot";
import type { Choice, Plot } from "./series.ts";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });
const LEGEND_HEIGHT = 44;
/** Of the room that a label has, how much its bars fill. */
const GROUP_SHARE = 0.76;
const BAR_WIDTH_MAX = 90;
const LABEL_WIDTH_MIN = 64;
const TICK_SPACE = 110;
const CHARACTER_WIDTH = 7;

export function drawPlot(
  frame: HTMLElement,
  plot: Plot,
  kind: Choice["kind"],
  size: Readonly<{ width: number; height: number }>,
): uPlot {
  const styles = getComputedStyle(frame);
  const color = (name: string) => styles.getPropertyValue(`--${name}`);
  const { xs, labels, isTime } = plot;
  const lines = { stroke: color("line"), width: 1 };
  const axis = { stroke: color("faint"), font: `12px ${styles.fontFamily}`, grid: lines, ticks: { show: false } };
  const series = plot.series.map(({ name }, index): uPlot.Series => {
    const stroke = color(`series-${index}`);
    if (kind === "line") return { label: name, stroke, width: 2, spanGaps: true, points: { fill: stroke } };
    return {
      label: name,
      stroke,
      fill: stroke,
      width: 0,
      points: { show: false },
      paths: bars(index, plot.series.length),
    };
  });
  const options: uPlot.Options = {
    width: size.width,
    height: size.height - LEGEND_HEIGHT,
    padding: [16, 32, 0, 8],
    ms: 1,
    tzDate: (time) => uPlot.tzDate(new Date(time), "Etc/UTC"),
    cursor: { y: false, drag: { x: !labels }, points: kind === "bar" ? { show: false } : {} },
    scales: {
      x: labels ? { time: false, range: [-0.5, xs.length - 0.5] } : { time: isTime },
      y:
        kind === "bar" ? { range: (_, min, max) => uPlot.rangeNum(Math.min(min, 0), Math.max(max, 0), 0.1, true) } : {},
    },
    axes: [
      labels ? { ...axis, grid: { show: false }, ...labelAxis(labels, size.width) } : { ...axis, space: TICK_SPACE },
      { ...axis, size: 64, values: (_, ticks) => ticks.map((tick) => COMPACT.format(tick)) },
    ],
    series: [{ label: plot.xName, ...(labels && { value: (_, x) => labels[x] ?? "--" }) }, ...series],
  };
  return new uPlot(options, [xs, ...plot.series.map(({ values }) => values)], frame);
}

/** As many labels as fit, each cut to its room. */
function labelAxis(labels: readonly string[], width: number): uPlot.Axis {
  const step = Math.ceil((labels.length * LABEL_WIDTH_MIN) / width);
  const length = Math.floor((0.9 * step * width) / labels.length / CHARACTER_WIDTH);
  const cut = (label: string) => (label.length > length ? `${label.slice(0, length - 1)}…` : label);
  return {
    splits: () => [...labels.keys()].filter((index) => index % step === 0),
    values: (_, positions) => positions.map((position) => cut(labels[position])),
  };
}

/** The bars of one of `count` series, which stand side by side at each label. */
function bars(index: number, count: number): uPlot.Series.PathBuilder {
  return (chart, seriesIndex) => {
    const fill = new Path2D();
    const room = chart.bbox.width / chart.data[0].length;
    const width = Math.min((GROUP_SHARE * room) / count, BAR_WIDTH_MAX * devicePixelRatio);
    const base = chart.valToPos(0, "y", true);
    for (const [position, value] of chart.data[seriesIndex].entries()) {
      if (typeof value !== "number") continue;
      const left = chart.valToPos(position, "x", true) + (index - count / 2) * width;
      fill.rect(left, base, 0.92 * width, chart.valToPos(value, "y", true) - base);
    }
    return { fill };
  };
}
