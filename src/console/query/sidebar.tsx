// Beside the editor: the tables with their columns, past queries, and examples.
import { useState } from "preact/hooks";
import type { Table } from "../../client/client.ts";
import { catalogProblem, previewOf, quoted, tables } from "../common/catalog.ts";
import { Empty, Notice, Tabs } from "../common/parts.tsx";
import { LoadButton } from "../tables/upload.tsx";
import { EXAMPLES, hasDemo } from "./examples.ts";
import { clearHistory, history } from "./history.ts";
import { editor, openAndRun, openDraft } from "./workspace.ts";

const PANELS = ["Schema", "History", "Examples"] as const;
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const SHOWN_LENGTH_MAX = 400;

type Filtered = Readonly<{ matches(text: string): boolean }>;

export function Sidebar() {
  const [panel, setPanel] = useState<(typeof PANELS)[number]>("Schema");
  const [filter, setFilter] = useState("");
  const matches = (text: string) => text.toLowerCase().includes(filter.toLowerCase());
  return (
    <aside class="sidebar">
      <Tabs names={PANELS} chosen={panel} onChoose={setPanel} />
      {panel !== "Examples" && (
        <input
          type="search"
          placeholder="Filter"
          aria-label="Filter"
          value={filter}
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
      )}
      {panel === "Schema" && <Schema matches={matches} />}
      {panel === "History" && <History matches={matches} />}
      {panel === "Examples" && <Examples />}
    </aside>
  );
}

function Schema({ matches }: Filtered) {
  const shown = tables.value?.filter(
    ({ name, columns }) => matches(name) || columns.some((column) => matches(column.name)),
  );
  return (
    <>
      <div class="items">
        {catalogProblem.value && <Notice tone="error">{catalogProblem.value}</Notice>}
        {tables.value?.length === 0 && <Empty>No tables yet. Drop a file on this page to make one.</Empty>}
        {shown?.map((table) => (
          <TableTree key={table.name} table={table} />
        ))}
      </div>
      <LoadButton />
    </>
  );
}

function TableTree({ table }: Readonly<{ table: Table }>) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{table.name}</summary>
      {isOpen &&
        table.columns.map(({ name, type }) => (
          <button
            key={name}
            type="button"
            class="item column"
            title={`Insert ${name}`}
            onClick={() => editor.insert(quoted(name))}
          >
            <span>{name}</span>
            <small>{type}</small>
          </button>
        ))}
      <button type="button" class="item column link" onClick={() => openAndRun(previewOf(table.name))}>
        Preview rows
      </button>
    </details>
  );
}

function History({ matches }: Filtered) {
  return (
    <>
      <div class="items">
        {history.value.length === 0 && <Empty>Queries that you run are kept here, in this browser.</Empty>}
        {history.value
          .filter(({ sql }) => matches(sql))
          .map((entry) => (
            <button key={entry.sql} type="button" class="item" onClick={() => openDraft(entry)}>
              <code>{entry.sql.slice(0, SHOWN_LENGTH_MAX)}</code>
              <small>
                {TIME.format(entry.atMs)} · {entry.outcome}
              </small>
            </button>
          ))}
      </div>
      <button type="button" onClick={clearHistory} disabled={history.value.length === 0}>
        Clear history
      </button>
    </>
  );
}

function Examples() {
  if (!hasDemo()) {
    return (
      <Empty>
        The examples need the tables of <code>solera start --demo</code>
      </Empty>
    );
  }
  return (
    <div class="items">
      {EXAMPLES.map(({ title, sql }) => (
        <button key={title} type="button" class="item" onClick={() => openAndRun(sql)}>
          <span>{title}</span>
          <code class="faint">{sql}</code>
        </button>
      ))}
    </div>
  );
}
