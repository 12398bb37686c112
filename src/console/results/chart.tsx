// A quick line or bar chart of a result.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Column } from "../../client/client.ts";
import { Empty, Notice, useSize } from "../common/parts.tsx";
import { theme } from "../common/theme.ts";
import { drawPlot } from "./draw.ts";
import { isNumeric, type Rows } from "./rows.ts";
import { type Choice, type Plot, plotOf, suggestChoice } from "./series.ts";

/** By the columns that they were made for, so that running a query again keeps its chart. */
const choices = new Map<string, Choice>();

export function Chart({ rows }: Readonly<{ rows: Rows }>) {
  const { columns } = rows;
  const signature = JSON.stringify(columns);
  const [, setLastChoice] = useState<Choice>();
  const suggested = useMemo(() => suggestChoice(columns), [columns]);
  const choice = choices.get(signature) ?? suggested;
  const plot = useMemo(() => choice && plotOf(rows, choice), [rows, choice]);
  if (!choice || !plot) return <Empty>A chart needs a column of numbers.</Empty>;

  const change = (changes: Partial<Choice>) => {
    choices.set(signature, { ...choice, ...changes });
    setLastChoice(choices.get(signature));
  };
  return (
    <>
      <div class="toolbar plain">
        <select
          aria-label="Kind of chart"
          value={choice.kind}
          onChange={({ currentTarget }) => change({ kind: currentTarget.value as Choice["kind"] })}
        >
          <option value="line">Line</option>
          <option value="bar">Bar</option>
        </select>
        <Picker label="of" columns={columns} accepts={isNumeric} chosen={choice.y} onChoose={(y) => change({ y })} />
        <Picker label="along" columns={columns} chosen={choice.x} onChoose={(x) => change({ x })} />
        <Picker
          label="split by"
          columns={columns}
          isOptional
          chosen={choice.split}
          onChoose={(split) => change({ split })}
        />
      </div>
      {plot.notes.length > 0 && <Notice tone="warning">{plot.notes.join(" ")}</Notice>}
      <Canvas plot={plot} kind={choice.kind} />
    </>
  );
}

type PickerProps = Readonly<{
  label: string;
  columns: readonly Column[];
  chosen: number | undefined;
  isOptional?: boolean;
  accepts?(column: Column): boolean;
  onChoose(column: number | undefined): void;
}>;

function Picker({ label, columns, chosen, isOptional, accepts = () => true, onChoose }: PickerProps) {
  return (
    <label>
      {label}
      <select
        value={chosen ?? ""}
        onChange={({ currentTarget: { value } }) => onChoose(value === "" ? undefined : Number(value))}
      >
        {isOptional && <option value="">nothing</option>}
        {[...columns.keys()]
          .filter((index) => accepts(columns[index]))
          .map((index) => (
            <option key={index} value={index}>
              {columns[index].name}
            </option>
          ))}
      </select>
    </label>
  );
}

function Canvas({ plot, kind }: Readonly<{ plot: Plot; kind: Choice["kind"] }>) {
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const themeName = theme.value;
  useEffect(() => {
    if (!frame.current || size.width === 0) return;
    const chart = drawPlot(frame.current, plot, kind, size);
    return () => chart.destroy();
  }, [plot, kind, size, themeName]);
  return <div class="chart" ref={frame} />;
}
