// Functions that describe the running query. All are settled while it is planned.
import { LONG, typeText } from "../columns/types.ts";
import { literal, textLiteral } from "../plan/expression.ts";
import { type Functions, scalar } from "./declare.ts";

/** Pinot's forms take an argument, only to stop its planner from folding them. */
const IGNORED = { ignored: "ANY?" } as const;

export const session: Functions = {
  typeOf: scalar({
    summary: "The name of a value's type.",
    parameters: { value: "ANY" },
    example: ["typeOf(1 + 3000000000)", "LONG"],
    expand: ([value]) => textLiteral(typeText(value.type)),
  }),
  queryEngine: scalar({
    summary: "The query's dialect: `MSE` or `SSE`.",
    parameters: IGNORED,
    example: ["queryEngine()", "MSE"],
    expand: (_, { dialect }) => textLiteral(dialect.name.toUpperCase()),
  }),
  reqId: scalar({
    summary: "The `requestId` of the query's reply.",
    parameters: IGNORED,
    example: ["typeOf(reqId())", "LONG"],
    expand: (_, { context: { identity } }) => literal(LONG, identity ? BigInt(identity.requestId) : null),
  }),
  cid: scalar({
    summary: "The option `clientQueryId`, or without it the request id.",
    parameters: IGNORED,
    example: ["typeOf(cid())", "STRING"],
    expand: (_, { context: { identity, settings } }) =>
      textLiteral(settings.clientQueryId || (identity?.requestId ?? null)),
  }),
  brokerId: scalar({
    summary: "The name of the broker that took the query.",
    parameters: IGNORED,
    example: ["typeOf(brokerId())", "STRING"],
    expand: (_, { context }) => textLiteral(context.identity?.brokerId ?? null),
  }),
  startTime: scalar({
    summary: "When the query arrived, in epoch milliseconds.",
    parameters: IGNORED,
    example: ["startTime() = now()", true],
    expand: (_, { context }) => literal(LONG, BigInt(Math.floor(context.nowMs))),
  }),
  endTime: scalar({
    summary: "When the query will time out, in epoch milliseconds.",
    parameters: IGNORED,
    example: ["endTime() > startTime()", true],
    expand: (_, { context }) => literal(LONG, BigInt(Math.floor(context.nowMs)) + BigInt(context.settings.timeoutMs)),
  }),
  sleep: scalar({
    summary: "Its argument, at once. Pinot waits only in its own tests.",
    parameters: { milliseconds: "LONG" },
    example: ["sleep(5)", 5],
    expand: ([milliseconds]) => milliseconds,
  }),
};
