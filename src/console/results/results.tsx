// What a query has given: its state, and its rows, chart or plan.
import { useState } from "preact/hooks";
import { counted, formatCount, formatDuration } from "../common/format.ts";
import { Empty, Notice, Tabs } from "../common/parts.tsx";
import { StageGraph } from "../plan/stage-graph.tsx";
import { EXAMPLES, hasDemo } from "../query/examples.ts";
import { currentRun, type Run, shortfallOf } from "../query/run.ts";
import { openAndRun, RESULT_TABS, resultTab } from "../query/workspace.ts";
import { Chart } from "./chart.tsx";
import { downloadCsv } from "./download.ts";
import { Grid } from "./grid.tsx";

export function Results() {
  const run = currentRun.value;
  if (!run) return <Welcome />;
  const shortfall = shortfallOf(run);
  const hasFailed = run.failure && !shortfall;
  return (
    <section class={shortfall ? "results partial" : "results"} aria-label="Result" aria-busy={Boolean(run.cancel)}>
      <div class="result-bar">
        <Tabs
          names={RESULT_TABS}
          chosen={resultTab.value}
          onChoose={(name) => {
            resultTab.value = name;
          }}
        />
        <output>{statusOf(run)}</output>
        <Download run={run} />
      </div>
      {shortfall && (
        <Notice tone="warning">
          <strong>Partial result.</strong> {shortfall}
        </Notice>
      )}
      {hasFailed ? <Notice tone="error">{run.failure.message}</Notice> : <Panel run={run} />}
    </section>
  );
}

function Panel({ run }: Readonly<{ run: Run }>) {
  const { rows, rowCount, stats, plan, cancel } = run;
  const tab = resultTab.value;
  if (tab === "Rows" && rows) return <Grid rows={rows} rowCount={rowCount} />;
  if (cancel) return <Empty>Running…</Empty>;
  if (tab === "Chart" && rows) return <Chart rows={rows} />;
  if (tab === "Plan" && plan) return <pre class="plan-text">{plan}</pre>;
  if (tab === "Plan" && stats) return <StageGraph stats={stats} />;
  return <Empty>{plan ? "Run the query to see its rows." : "The query did not finish, so it has no stats."}</Empty>;
}

function statusOf(run: Run): string {
  const { rowCount, elapsedMs, stats, failure, plan, cancel } = run;
  const [rows, time] = [counted(rowCount, "row"), formatDuration(elapsedMs)];
  if (cancel) return `Running · ${rows} · ${time}`;
  if (plan) return `Planned in ${time}`;
  if (!stats) return `${failure?.kind === "cancelled" ? "Cancelled" : "Failed"} after ${time}`;
  const scanned = `scanned ${formatCount(stats.rowsScanned)} of ${counted(stats.rowsTotal, "row")}`;
  return `${rows} in ${formatDuration(stats.elapsedMs)} · ${scanned}`;
}

function Download({ run }: Readonly<{ run: Run }>) {
  const [isSaving, setSaving] = useState(false);
  const { rows, cancel, failure, rowCount } = run;
  if (!rows || cancel || (failure && rowCount === 0)) return null;
  const isPartial = shortfallOf(run) !== undefined;
  const save = () => {
    setSaving(true);
    void downloadCsv(rows, isPartial ? "PARTIAL-result.csv" : "result.csv").finally(() => setSaving(false));
  };
  return (
    <button type="button" class="quiet" disabled={isSaving} onClick={save}>
      {isPartial ? "Download partial CSV" : "Download CSV"}
    </button>
  );
}

function Welcome() {
  return (
    <Empty>
      <p>Write a query above, or drop a CSV, JSON, Parquet, Avro or Arrow file on this page to make a table of it.</p>
      {hasDemo() && (
        <div class="suggestions">
          {EXAMPLES.map(({ title, sql }) => (
            <button key={title} type="button" onClick={() => openAndRun(sql)}>
              {title}
            </button>
          ))}
        </div>
      )}
    </Empty>
  );
}
