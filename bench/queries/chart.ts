// Draws a suite's outcomes as SVG: a line for each workload and size, with a dot for each query and a bar at their mean.
import { geometricMean } from "../measure.ts";
import { ratioOf } from "./report.ts";
import type { Outcome } from "./suite.ts";

const WIDTH = 760;
const PLOT = { left: 170, right: 690, top: 52 };
const LINE_HEIGHT = 16;
const WORKLOAD_GAP = 10;
/** The axis is logarithmic. A ratio beyond its ends is drawn at the end. */
const TICKS = [0.25, 0.5, 1, 2, 4, 8, 16, 32];
const COLORS = { text: "#24292f", grid: "#d8dee4", faster: "#0969da", slower: "#cf222e" };

export function drawChart(outcomes: readonly Outcome[]): string {
  const lines: string[] = [];
  let y = PLOT.top;
  for (const [workload, sizes] of Map.groupBy(outcomes, (outcome) => outcome.workload)) {
    y += WORKLOAD_GAP;
    lines.push(label(workload, 16, y, "start"));
    for (const outcome of sizes) {
      lines.push(...drawOutcome(outcome, y));
      y += LINE_HEIGHT;
    }
  }
  const axis = TICKS.flatMap((tick) => [
    `<path d="M${xOf(tick)} ${PLOT.top}V${y}" stroke="${tick === 1 ? COLORS.text : COLORS.grid}"/>`,
    label(String(tick), xOf(tick), PLOT.top - 10, "middle"),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + LINE_HEIGHT}" font-family="sans-serif" font-size="12">`,
    "<title>Solera beside DuckDB, for each query</title>",
    '<rect width="100%" height="100%" fill="white"/>',
    label("Times as fast as DuckDB. A dot is a query, and a bar the geometric mean.", WIDTH / 2, 16, "middle"),
    ...axis,
    ...lines,
    "</svg>\n",
  ].join("\n");
}

function drawOutcome({ scale, timings }: Outcome, y: number): string[] {
  const ratios = [...timings.values()].map(ratioOf);
  const mean = geometricMean(ratios);
  const dot = (ratio: number) =>
    `<circle cx="${xOf(ratio)}" cy="${y}" r="3" fill="${ratio < 1 ? COLORS.slower : COLORS.faster}" opacity="0.5"/>`;
  return [
    label(`scale ${scale}`, PLOT.left - 12, y, "end"),
    ratios.map(dot).join(""),
    `<path d="M${xOf(mean)} ${y - 7}v14" stroke="${COLORS.text}" stroke-width="3"/>`,
    label(mean.toFixed(2), WIDTH - 16, y, "end"),
  ];
}

function xOf(ratio: number): number {
  const share = Math.log(ratio / TICKS[0]) / Math.log(TICKS[TICKS.length - 1] / TICKS[0]);
  return Math.round(PLOT.left + Math.min(Math.max(share, 0), 1) * (PLOT.right - PLOT.left));
}

function label(text: string, x: number, y: number, anchor: "start" | "middle" | "end"): string {
  return `<text x="${x}" y="${y + 4}" text-anchor="${anchor}" fill="${COLORS.text}">${text}</text>`;
}
