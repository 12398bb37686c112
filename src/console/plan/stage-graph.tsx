// A query that has run, as a graph of its stages and mailboxes with their rows, time and bytes.
import { useMemo, useRef, useState } from "preact/hooks";
import type { Stats } from "../../client/client.ts";
import { counted, formatBytes, formatCount, formatDuration } from "../common/format.ts";
import { useSize } from "../common/parts.tsx";
import { type Box, cpuMsOf, indentsOf, layOut, type Mailbox, type Point, type Stage } from "./layout.ts";

const INDENT_WIDTH = 12;
const INDENTS_MAX = 10;

export function StageGraph({ stats: { stages } }: Readonly<{ stats: Stats }>) {
  const frame = useRef<HTMLDivElement>(null);
  const { width: room } = useSize(frame);
  const [fits, setFits] = useState(true);
  const { width, height, boxes, mailboxes } = useMemo(() => layOut(stages), [stages]);
  const [slowest] = stages.toSorted((left, right) => cpuMsOf(right) - cpuMsOf(left));
  const slowestOperatorMs = stages
    .flatMap(({ operators }) => operators)
    .reduce((most, { cpuMs }) => Math.max(most, cpuMs), 0);
  return (
    <div class="graph" ref={frame}>
      {width > room && (
        <button type="button" onClick={() => setFits(!fits)}>
          {fits ? "Actual size" : "Fit"}
        </button>
      )}
      <div
        class="drawing"
        style={{ width: `${width}px`, height: `${height}px`, zoom: String(fits ? Math.min(room / width, 1) || 1 : 1) }}
      >
        <svg width={width} height={height} aria-hidden="true">
          <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0 0L8 4L0 8z" />
          </marker>
          {mailboxes.map(({ key, points }) => (
            <path key={key} class="link" d={curveThrough(points)} marker-end="url(#arrow)" />
          ))}
        </svg>
        {mailboxes.map((mailbox) => (
          <MailboxLabel key={mailbox.key} mailbox={mailbox} />
        ))}
        {boxes.map((box) => (
          <StageBox key={box.id} box={box} isSlowest={box.stage === slowest} slowestOperatorMs={slowestOperatorMs} />
        ))}
      </div>
    </div>
  );
}

function MailboxLabel({ mailbox: { x, y, rowCount, byteCount } }: Readonly<{ mailbox: Mailbox }>) {
  return (
    <div class="mailbox" style={{ left: `${x}px`, top: `${y}px` }}>
      {counted(rowCount, "row")}
      {/* Rows that stay in their process are not turned into bytes. */}
      <small>{byteCount > 0n ? formatBytes(byteCount) : "in memory"}</small>
    </div>
  );
}

function StageBox({
  box,
  isSlowest,
  slowestOperatorMs,
}: Readonly<{ box: Box; isSlowest: boolean; slowestOperatorMs: number }>) {
  const { stage, x, y, width, height } = box;
  const style = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
  if (!stage) {
    return (
      <div class="stage broker" style={style}>
        Broker
      </div>
    );
  }
  return (
    <section class={isSlowest ? "stage slowest" : "stage"} style={style} aria-label={`Stage ${stage.id}`}>
      <header>
        <strong>Stage {stage.id}</strong>
        {isSlowest && <span class="badge">slowest</span>}
        <small>
          {counted(stage.workerCount, "worker")} · {formatDuration(cpuMsOf(stage))} of CPU
        </small>
      </header>
      <Operators stage={stage} slowestMs={slowestOperatorMs} />
    </section>
  );
}

function Operators({ stage, slowestMs }: Readonly<{ stage: Stage; slowestMs: number }>) {
  const indents = indentsOf(stage);
  return (
    <ol>
      {stage.operators.map(({ kind, table, senderId, rowCount, cpuMs, overflowed }, index) => (
        <li key={index} style={{ "--share": `${(100 * cpuMs) / slowestMs}%` }}>
          <span style={{ paddingLeft: `${INDENT_WIDTH * Math.min(indents[index], INDENTS_MAX)}px` }}>
            {kind} <span class="faint">{kind === "receive" ? `stage ${senderId}` : table}</span>
            {overflowed && <span class="badge">cut short</span>}
          </span>
          <span class="number" title="Rows that it gave">
            {formatCount(rowCount)}
          </span>
          <span class="number time">{formatDuration(cpuMs)}</span>
        </li>
      ))}
    </ol>
  );
}

/** It leaves and reaches each point upright. */
function curveThrough(points: readonly Point[]): string {
  const curves = points.slice(1).map(({ x, y }, index) => {
    const middle = (points[index].y + y) / 2;
    return `C${points[index].x} ${middle} ${x} ${middle} ${x} ${y}`;
  });
  return `M${points[0].x} ${points[0].y}${curves.join("")}`;
}
