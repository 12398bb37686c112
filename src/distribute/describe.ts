// Stages as the text of EXPLAIN: each one's exchange and plan, and for IMPLEMENTATION its workers and mailboxes.
import { formatExpression, formatOrder, formatPlan } from "../plan/format.ts";
import type { Plan } from "../plan/plan.ts";
import { receiverCountOf, type Slot, type Stage, stageOf, THIS_NODE } from "../plan/stage.ts";
import { scansIn } from "./fragment.ts";

type Detail = Readonly<{
  /** Given to list the workers. It counts the segments of a scan that does not name them. */
  segmentCountOf?: (table: string) => number;
  /** One more remark on a node of a stage's first worker. */
  annotate?: (plan: Plan) => string | undefined;
}>;

/** A longer list of receivers is cut short. */
const RECEIVERS_LISTED_MAX = 8;

export function describeStages(stages: readonly Stage[], { segmentCountOf, annotate }: Detail): string[] {
  const remarkOn = (plan: Plan) =>
    [plan.kind === "shared" && `from stage ${plan.sharedId}`, plan.note, annotate?.(plan)].filter(Boolean).join(", ");
  const lines = ["Stage 0: the broker streams the rows of stage 1 to the client"];
  for (const stage of stages.toSorted((left, right) => left.id - right.id)) {
    const { id, workers } = stage;
    lines.push(
      `Stage ${id}: ${exchangeOf(stage, stages)}${workers.length > 1 ? `, from ${workers.length} workers` : ""}`,
    );
    for (const [index, worker] of segmentCountOf ? workers.entries() : []) {
      const reads = scansIn(worker.plan).map(({ table, segments }) => {
        const count = segments?.length ?? segmentCountOf?.(table);
        return `${count} segment${count === 1 ? "" : "s"} of ${table}`;
      });
      const reading = reads.length > 0 ? ` reads ${reads.join(", ")} and` : "";
      lines.push(`  worker ${index} on ${nameOf(worker.slot)}${reading} ${mailboxesOf(stage, stages)}`);
    }
    for (const line of formatPlan(workers[0].plan, remarkOn).split("\n")) lines.push(`  ${line}`);
  }
  return lines;
}

function exchangeOf(stage: Stage, stages: readonly Stage[]): string {
  const { output } = stage;
  if (output.kind === "broker") return "singleton exchange to stage 0";
  if (output.kind === "spool") return "spooled once for all its readers";
  const { distribution } = output;
  const receiver = `exchange to stage ${output.receiverStageId}`;
  switch (distribution.kind) {
    case "broadcast":
      return `${receiverCountOf(stage, stages) > 1 ? "broadcast" : "singleton"} ${receiver}`;
    case "hash":
      return `hash ${receiver} on ${distribution.keys.map((key) => formatExpression(key)).join(", ")}`;
    case "merge":
      if (distribution.keys.length === 0) return `singleton ${receiver}, one sender after another`;
      return `sorted-merge ${receiver} on ${formatOrder(distribution.keys, ({ name }) => name)}`;
    case "direct": {
      const { worker } = distribution;
      if (worker.kind === "call") return `partition ${receiver} on ${formatExpression(worker.inputs[0])}`;
      return `singleton ${receiver}, worker ${formatExpression(worker)}`;
    }
  }
}

function mailboxesOf({ output }: Stage, stages: readonly Stage[]): string {
  if (output.kind === "spool") return "keeps its rows in a mailbox of its own";
  if (output.kind === "broker") return "sends to the broker's mailbox";
  const { workers } = stageOf(stages, output.receiverStageId);
  const listed = workers.slice(0, RECEIVERS_LISTED_MAX).map(({ slot }) => nameOf(slot));
  if (workers.length > listed.length) listed.push(`and ${workers.length - listed.length} more`);
  return `sends to ${workers.length > 1 ? "mailboxes" : "a mailbox"} on ${listed.join(", ")}`;
}

function nameOf({ nodeId, index }: Slot): string {
  return `${nodeId === THIS_NODE ? "this process" : nodeId}${index > 0 ? ` (slot ${index})` : ""}`;
}
