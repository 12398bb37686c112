// One query from text to rows, on its lead worker. Each step of `answer` is a folder of `src`.
import { parentPort } from "node:worker_threads";
import { bind } from "../bind/bind.ts";
import { distribute } from "../distribute/stages.ts";
import { describeError } from "../errors/describe.ts";
import { type ErrorData, toErrorData } from "../errors/errors.ts";
import { evaluateConstant } from "../expressions/evaluate-rows.ts";
import { pages } from "../memory/arena.ts";
import { openBudget } from "../memory/budget.ts";
import { countOf } from "../memory/counter.ts";
import type { Owner } from "../memory/pages.ts";
import type { Steps } from "../operators/operator.ts";
import { sendResult } from "../operators/result.ts";
import { optimize } from "../optimize/optimize.ts";
import { ColumnIds } from "../plan/expression.ts";
import { inputsOf, type Plan } from "../plan/plan.ts";
import type { PlanningContext } from "../plan/query.ts";
import { type Settings, withOptions } from "../settings/settings.ts";
import { parse } from "../sql/parse.ts";
import type { QuerySummary } from "./engine-api.ts";
import { QueryExecution, type Surroundings } from "./execution.ts";
import { explain } from "./explain.ts";
import type { Assignment, FromWorker, Ticket } from "./messages.ts";

export class QueryRun {
  private settings: Settings;
  private owner: Owner | undefined;
  private execution: QueryExecution | undefined;
  private scannedTables: readonly string[] = [];

  constructor(
    private readonly assignment: Assignment,
    private readonly surroundings: Surroundings,
  ) {
    this.settings = assignment.request.settings;
  }

  /** Never throws: however the query ends, its memory is freed and the main thread is told. */
  *run(): Steps {
    let partCount = 0;
    let error: ErrorData | undefined;
    try {
      partCount = yield* this.answer();
    } catch (thrown) {
      error = describeError(toErrorData(thrown), this.assignment.request.sql);
    }
    const event = { kind: "end", summary: this.summary(), error } as const;
    this.execution?.end();
    if (this.owner !== undefined) pages.closeOwner(this.owner);
    post({ kind: "end", queryId: this.assignment.mailbox.id, partCount, event });
  }

  /** Gives the number of parts in which the rows were mailed. */
  private *answer(): Steps<number> {
    const { request, mailbox } = this.assignment;
    const statement = parse(request.sql);
    this.settings = withOptions(request.settings, statement.options);
    const { context, execution } = this.prepare();

    const planned = optimize(bind(statement, context), context);
    const query = planned.explain ? yield* explain(planned, request.sql, context, execution) : planned;
    const stages = distribute(query);
    this.scannedTables = stages.flatMap((stage) => tablesScannedBy(stage.plan));
    const columns = query.columns.map(({ name, type }) => ({ name, type }));
    post({ kind: "columns", queryId: mailbox.id, event: { kind: "columns", columns, settings: this.settings } });

    const rows = yield* execution.runStages(stages);
    return yield* sendResult(rows, query.columns, mailbox, execution);
  }

  private prepare(): { context: PlanningContext; execution: QueryExecution } {
    const { settings, surroundings } = this;
    const { arrivalMs, stop } = this.assignment;
    const budget = openBudget(pages, settings.queryMemoryBytesMax);
    this.owner = budget.owner;
    const ticket: Ticket = {
      arenaIndex: surroundings.arenaIndex,
      owner: budget.owner,
      memoryBytesMax: settings.queryMemoryBytesMax,
      batchRowsMax: settings.batchRowsMax,
      timeoutMs: settings.timeoutMs,
      arrivalMs,
      stop,
    };
    this.execution = new QueryExecution(settings, ticket, surroundings);
    const context: PlanningContext = {
      catalog: surroundings.catalog,
      settings,
      ids: new ColumnIds(),
      nowMs: arrivalMs,
      evaluateConstant: (expression) => evaluateConstant(expression, budget.for("expression")),
    };
    return { context, execution: this.execution };
  }

  private summary(): QuerySummary {
    const scanned = this.scannedTables.flatMap((name) => this.surroundings.catalog.tables.get(name) ?? []);
    return {
      multiStage: this.settings.multiStageDialect !== false,
      tables: [...new Set(this.scannedTables)],
      rowsTotal: scanned.reduce((total, table) => total + table.rowCount, 0),
      rowsScanned: this.execution ? countOf(this.execution.scannedRows) : 0,
      segmentsQueried: scanned.reduce((total, table) => total + table.segments.length, 0),
    };
  }
}

function post(message: FromWorker): void {
  parentPort?.postMessage(message);
}

/** Once for each scan within one stage. */
function tablesScannedBy(plan: Plan): string[] {
  if (plan.kind === "scan") return [plan.table];
  return plan.kind === "shared" ? [] : inputsOf(plan).flatMap(tablesScannedBy);
}
