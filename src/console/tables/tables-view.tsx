// The tables view: each table with its schema, segments and config.
import { useCallback, useEffect } from "preact/hooks";
import type { Table } from "../../client/client.ts";
import { catalogProblem, previewOf, refreshCatalog, tables } from "../common/catalog.ts";
import { counted, formatBytes } from "../common/format.ts";
import { Empty, Listing, Notice, useLoaded } from "../common/parts.tsx";
import { tableLink } from "../common/route.ts";
import { callController } from "../common/session.ts";
import { openAndRun } from "../query/workspace.ts";
import { LoadButton } from "./upload.tsx";

type Metadata = Readonly<{ numRows: number; numSegments: number; diskSizeInBytes: number }>;
type Segment = Readonly<{ maxReportedSizePerReplicaInBytes: number; serverInfo: Record<string, unknown> }>;
type Sizes = Record<"offlineSegments" | "realtimeSegments", Readonly<{ segments: Record<string, Segment> }> | null>;

const SEGMENTS_MAX = 500;

export function TablesView({ selected }: Readonly<{ selected: string | undefined }>) {
  useEffect(() => void refreshCatalog(), []);
  const table = tables.value?.find(({ name }) => name === selected) ?? tables.value?.[0];
  return (
    <main class="with-sidebar">
      <aside class="sidebar">
        <nav class="items" aria-label="Tables">
          {tables.value?.map(({ name }) => (
            <a key={name} class="item" href={tableLink(name)} aria-current={name === table?.name ? "page" : undefined}>
              <span>{name}</span>
            </a>
          ))}
        </nav>
        <LoadButton />
      </aside>
      <div class="page">
        {catalogProblem.value && <Notice tone="error">{catalogProblem.value}</Notice>}
        {tables.value?.length === 0 && <Empty>No tables yet. Drop a file on this page to make one.</Empty>}
        {table && <TableDetails key={table.name} table={table} />}
      </div>
    </main>
  );
}

function TableDetails({ table }: Readonly<{ table: Table }>) {
  const { value, problem } = useLoaded(useCallback(() => describe(table.name), [table]));
  const { metadata, segments = [], config } = value ?? {};
  return (
    <>
      <div class="heading">
        <h1>{table.name}</h1>
        <span class="faint">
          {metadata &&
            `${counted(metadata.numRows, "row")} · ${counted(metadata.numSegments, "segment")} · ${formatBytes(metadata.diskSizeInBytes)}`}
        </span>
        <button type="button" class="primary last" onClick={() => openAndRun(previewOf(table.name))}>
          Preview rows
        </button>
      </div>
      {problem && <Notice tone="error">{problem}</Notice>}
      <h2>Schema</h2>
      <Listing headings={["Column", "Type"]}>
        {table.columns.map(({ name, type }) => (
          <tr key={name}>
            <td>{name}</td>
            <td class="faint">{type}</td>
          </tr>
        ))}
      </Listing>
      <h2>Segments {segments.length > SEGMENTS_MAX && <small>the first {SEGMENTS_MAX}</small>}</h2>
      <Listing headings={["Segment", "Servers", "Size#"]}>
        {segments.slice(0, SEGMENTS_MAX).map(([name, { serverInfo, maxReportedSizePerReplicaInBytes }]) => (
          <tr key={name}>
            <td>{name}</td>
            <td class="faint">{Object.keys(serverInfo).join(", ") || <span class="badge">on no server</span>}</td>
            <td class="number">{formatBytes(maxReportedSizePerReplicaInBytes)}</td>
          </tr>
        ))}
      </Listing>
      <h2>Config</h2>
      <pre class="card">{JSON.stringify(config, null, 2)}</pre>
    </>
  );
}

async function describe(name: string) {
  const path = `tables/${encodeURIComponent(name)}`;
  const [metadata, sizes, config] = await Promise.all([
    callController<Metadata>(`${path}/metadata`),
    callController<Sizes>(`${path}/size`),
    callController<unknown>(path),
  ]);
  return {
    metadata,
    config,
    segments: Object.entries({ ...sizes.offlineSegments?.segments, ...sizes.realtimeSegments?.segments }),
  };
}
