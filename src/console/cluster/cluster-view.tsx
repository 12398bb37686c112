// The cluster view: nodes with their mailbox gauges, and the queries under way. It refreshes itself.
import { useMemo, useState } from "preact/hooks";
import { formatBytes } from "../common/format.ts";
import { Empty, Listing, Notice, useLoaded } from "../common/parts.tsx";
import { queryLink } from "../common/route.ts";
import { callController, messageOf } from "../common/session.ts";

type Mailboxes = Readonly<{ outboundBytes: number; inboundBytes: number }>;
type Node = Readonly<{ id: string; role: string; state: string; tags: readonly string[]; mailboxes?: Mailboxes }>;

const REFRESH_MS = 1000;
const SAMPLE_COUNT = 60;
const SHOWN_LENGTH_MAX = 600;

const loadQueries = () => callController<Record<string, Record<string, string>>>("queries");

export function ClusterView() {
  return (
    <main class="page">
      <h2>Nodes</h2>
      <Nodes />
      <h2>Running queries</h2>
      <Queries />
    </main>
  );
}

/** Each call adds a sample of the nodes to the last minute's. */
function sampler(): () => Promise<readonly (readonly Node[])[]> {
  let samples: (readonly Node[])[] = [];
  return async () => {
    const { nodes } = await callController<{ nodes: Node[] }>("debug/nodes");
    samples = [...samples, nodes].slice(-SAMPLE_COUNT);
    return samples;
  };
}

function Nodes() {
  const { value: samples = [], problem } = useLoaded(useMemo(sampler, []), REFRESH_MS);
  if (problem) return <Notice tone="error">{problem}</Notice>;
  const trend = (id: string, gauge: keyof Mailboxes) =>
    samples.map((nodes) => nodes.find((node) => node.id === id)?.mailboxes?.[gauge] ?? 0);
  return (
    <Listing headings={["Node", "Role", "State", "Tags", "Mailbox bytes to send#", "Mailbox bytes to read#"]}>
      {samples.at(-1)?.map(({ id, role, state, tags, mailboxes }) => (
        <tr key={id}>
          <td>{id}</td>
          <td>{role}</td>
          <td>
            <span class={state === "live" ? "badge good" : "badge"}>{state}</span>
          </td>
          <td class="faint">{tags.join(", ")}</td>
          <td class="number">{mailboxes && <Gauge values={trend(id, "outboundBytes")} />}</td>
          <td class="number">{mailboxes && <Gauge values={trend(id, "inboundBytes")} />}</td>
        </tr>
      ))}
    </Listing>
  );
}

function Gauge({ values }: Readonly<{ values: readonly number[] }>) {
  const peak = Math.max(...values);
  const points = values.map(
    (value, index) => `${SAMPLE_COUNT - values.length + index},${19 - (18 * value) / (peak || 1)}`,
  );
  return (
    <span class="gauge" title={`At most ${formatBytes(peak)} in the last minute`}>
      <svg viewBox={`0 0 ${SAMPLE_COUNT} 20`} preserveAspectRatio="none" aria-hidden="true">
        <polyline points={points.join(" ")} />
      </svg>
      <span>{formatBytes(values[values.length - 1])}</span>
    </span>
  );
}

function Queries() {
  const { value = {}, problem } = useLoaded(loadQueries, REFRESH_MS);
  const [refusal, setRefusal] = useState("");
  const queries = Object.entries(value).flatMap(([broker, texts]) =>
    Object.entries(texts).map(([id, sql]) => ({ broker, id, sql })),
  );
  if (problem) return <Notice tone="error">{problem}</Notice>;
  if (queries.length === 0) return <Empty>No query is running.</Empty>;

  const cancel = (broker: string, id: string) =>
    callController(`query/${encodeURIComponent(broker)}/${id}`, { method: "DELETE" }).then(
      () => setRefusal(""),
      (error) => setRefusal(messageOf(error)),
    );
  return (
    <>
      {refusal && <Notice tone="error">{refusal}</Notice>}
      <Listing headings={["Query", "Id", "Broker", ""]}>
        {queries.map(({ broker, id, sql }) => (
          <tr key={`${broker} ${id}`}>
            <td>
              <a href={queryLink({ sql, multiStage: true })}>
                <code>{sql.slice(0, SHOWN_LENGTH_MAX)}</code>
              </a>
            </td>
            <td class="faint">{id}</td>
            <td class="faint">{broker}</td>
            <td class="number">
              <button type="button" onClick={() => cancel(broker, id)}>
                Cancel
              </button>
            </td>
          </tr>
        ))}
      </Listing>
    </>
  );
}
