// Places a query's stages as boxes, and its mailboxes as the lines between them.
import { graphlib, layout } from "@dagrejs/dagre";
import type { Stats } from "../../client/client.ts";

export type Stage = Stats["stages"][number];
export type Point = Readonly<{ x: number; y: number }>;
/** `x` and `y` are its middle. With no stage, it is the broker's. */
export type Box = Point & Readonly<{ id: number; width: number; height: number; stage?: Stage }>;
/** `x` and `y` are the middle of its label. */
export type Mailbox = Point & Readonly<{ key: string; points: readonly Point[]; rowCount: bigint; byteCount: bigint }>;
type Drawing = Readonly<{ width: number; height: number; boxes: readonly Box[]; mailboxes: readonly Mailbox[] }>;

const STAGE_WIDTH = 380;
const HEADING_HEIGHT = 50;
const OPERATOR_HEIGHT = 22;
/** A longer list scrolls inside its box. */
const OPERATORS_MAX = 24;
const BROKER_SIZE = { width: 110, height: 32 };
const LABEL_SIZE = { width: 170, height: 24, labelpos: "c" } as const;

export function layOut(stages: readonly Stage[]): Drawing {
  const graph = new graphlib.Graph().setGraph({ rankdir: "BT", ranksep: 36, nodesep: 24, marginx: 20, marginy: 20 });
  graph.setNode("0", { id: 0, ...BROKER_SIZE });
  for (const stage of stages) {
    const height = HEADING_HEIGHT + OPERATOR_HEIGHT * Math.min(stage.operators.length, OPERATORS_MAX);
    graph.setNode(String(stage.id), { id: stage.id, width: STAGE_WIDTH, height, stage });
  }
  const link = (senderId: number, receiverId: number) => {
    const send = stages.find(({ id }) => id === senderId)?.operators[0];
    if (!send) return;
    const { rowCount, byteCount } = send;
    graph.setEdge(String(senderId), String(receiverId), {
      key: `${senderId} ${receiverId}`,
      rowCount,
      byteCount,
      ...LABEL_SIZE,
    });
  };
  link(1, 0);
  for (const { id, operators } of stages) {
    for (const { kind, senderId } of operators) if (kind === "receive") link(senderId, id);
  }
  layout(graph);
  const { width, height } = graph.graph();
  return {
    width,
    height,
    boxes: graph.nodes().map((id) => graph.node(id)),
    mailboxes: graph.edges().map((edge) => graph.edge(edge)),
  };
}

export function cpuMsOf({ operators }: Stage): number {
  return operators.reduce((total, { cpuMs }) => total + cpuMs, 0);
}

/** How far to indent each operator: one step for each join or union above it. */
export function indentsOf({ operators }: Stage): number[] {
  const pending = [0];
  return operators.map(({ inputCount }) => {
    const indent = pending.pop() ?? 0;
    for (let input = 0; input < inputCount; input++) pending.push(indent + Number(inputCount > 1));
    return indent;
  });
}
