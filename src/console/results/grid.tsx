// A result as a grid, which draws only the cells in view and so scrolls any number of rows.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatCount } from "../common/format.ts";
import { useSize } from "../common/parts.tsx";
import { columnEdges, Vertical, widthOf } from "./grid-layout.ts";
import { isNumeric, type Rows } from "./rows.ts";

type Place = Readonly<{ row: number; column: number }>;

const SHOWN_LENGTH_MAX = 200;

export function Grid({ rows, rowCount }: Readonly<{ rows: Rows; rowCount: number }>) {
  const scroller = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(scroller);
  const [scroll, setScroll] = useState({ top: 0, left: 0 });
  const [chosen, setChosen] = useState<Place>();
  const edges = useMemo(() => columnEdges(rows, rowCount), [rows, rowCount]);
  useEffect(() => {
    setChosen(undefined);
    scroller.current?.scrollTo(0, 0);
  }, [rows]);

  const vertical = new Vertical(rowCount, height);
  const gutter = widthOf(formatCount(rowCount).length);
  const top = vertical.topRowAt(scroll.top);
  const shownRows = Array.from({ length: Math.min(vertical.pageRows + 1, rowCount - top) }, (_, index) => top + index);
  const shownColumns = [...rows.columns.keys()].filter(
    (index) => edges[index + 1] > scroll.left && edges[index] < scroll.left + width,
  );
  const boxOf = (column: number) => ({
    left: `${gutter + edges[column] - scroll.left}px`,
    width: `${edges[column + 1] - edges[column]}px`,
  });
  const selected = chosen && chosen.row < rowCount && chosen.column < rows.columns.length ? chosen : undefined;

  function onKeyDown(event: KeyboardEvent): void {
    const wanted = moved(selected, event, vertical.pageRows);
    if (!wanted || rowCount === 0) return;
    event.preventDefault();
    const place = { row: within(wanted.row, rowCount), column: within(wanted.column, rows.columns.length) };
    setChosen(place);
    const left = Math.min(Math.max(scroll.left, gutter + edges[place.column + 1] - width), edges[place.column]);
    scroller.current?.scrollTo(left, vertical.revealing(place.row, scroll.top));
  }

  // With no text selected, the event goes to the page and not to what has the focus.
  useEffect(() => {
    document.addEventListener("copy", onCopy);
    return () => document.removeEventListener("copy", onCopy);
  });

  function onCopy(event: ClipboardEvent): void {
    if (!selected || !scroller.current?.contains(document.activeElement)) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", rows.text(selected.row, selected.column) ?? "");
  }

  return (
    <>
      <div
        class="grid"
        ref={scroller}
        onScroll={({ currentTarget }) => setScroll({ top: currentTarget.scrollTop, left: currentTarget.scrollLeft })}
      >
        <div
          style={{
            height: `${vertical.scrollHeight}px`,
            width: `${Math.max(gutter + edges[rows.columns.length], width)}px`,
          }}
        >
          <table
            // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's grid pattern is a table with this role.
            role="grid"
            tabIndex={0}
            aria-rowcount={rowCount + 1}
            style={{ width: `${width}px`, height: `${height}px` }}
            onKeyDown={onKeyDown}
          >
            <thead>
              <tr aria-rowindex={1}>
                <td class="gutter" style={{ width: `${gutter}px` }} />
                {shownColumns.map((index) => (
                  <th
                    key={index}
                    scope="col"
                    class={isNumeric(rows.columns[index]) ? "number" : undefined}
                    style={boxOf(index)}
                  >
                    <span>{rows.columns[index].name}</span>
                    <small>{rows.columns[index].type}</small>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shownRows.map((row) => (
                <tr key={row} aria-rowindex={row + 2}>
                  <th scope="row" class="gutter" style={{ width: `${gutter}px` }}>
                    {formatCount(row + 1)}
                  </th>
                  {shownColumns.map((column) => (
                    <td
                      key={column}
                      class={[
                        isNumeric(rows.columns[column]) && "number",
                        selected?.row === row && selected.column === column && "selected",
                      ]
                        .filter(Boolean)
                        .join(" ")}
                      style={boxOf(column)}
                      onMouseDown={() => setChosen({ row, column })}
                    >
                      <CellText text={rows.text(row, column)?.slice(0, SHOWN_LENGTH_MAX)} />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </div>
      <div class="inspector" aria-live="polite">
        <small>{selected ? rows.columns[selected.column].name : "Select a cell to see all of it"}</small>
        {selected && (
          <pre>
            <CellText text={rows.text(selected.row, selected.column) ?? undefined} />
          </pre>
        )}
      </div>
    </>
  );
}

function CellText({ text }: Readonly<{ text: string | undefined }>) {
  return text === undefined ? <i class="faint">NULL</i> : text;
}

/** Where a key takes the selection, which may be past an edge. */
function moved(from: Place | undefined, { key, ctrlKey, metaKey }: KeyboardEvent, pageRows: number): Place | undefined {
  const far = Number.POSITIVE_INFINITY;
  const step = ctrlKey || metaKey ? far : 1;
  const moves: Record<string, [down: number, right: number]> = {
    ArrowUp: [-step, 0],
    ArrowDown: [from || step === far ? step : 0, 0],
    ArrowLeft: [0, -step],
    ArrowRight: [0, step],
    PageUp: [-pageRows, 0],
    PageDown: [pageRows, 0],
    Home: [-far, 0],
    End: [far, 0],
  };
  const { row = 0, column = 0 } = from ?? {};
  return moves[key] && { row: row + moves[key][0], column: column + moves[key][1] };
}

function within(index: number, count: number): number {
  return Math.min(Math.max(index, 0), count - 1);
}
