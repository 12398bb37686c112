// Runs a shell's statements, and remembers the options that they set.
import { SoleraError } from "../../errors/errors.ts";
import { parse } from "../../sql/parse.ts";
import type { FormatFlags } from "../formats.ts";
import { type Ask, printReply } from "../query.ts";
import type { Columns } from "./completion.ts";
import { isSetting } from "./statements.ts";

type Reply = Readonly<{ resultTable?: { rows: unknown[] }; exceptions: readonly Readonly<{ message: string }>[] }>;

export class Session {
  private readonly options = new Map<string, string>();

  constructor(
    private readonly ask: Ask,
    private readonly flags: FormatFlags,
  ) {}

  async run(sql: string, signal: AbortSignal): Promise<void> {
    if (!isSetting(sql)) return printReply(await this.send(sql, signal), this.flags, signal);
    // Tried first, so that a bad value does not spoil every later query.
    const trial = `${sql}\n; SELECT 1`;
    await this.rowsOf(trial, signal);
    for (const [name, value] of parse(trial).options) this.options.set(name, value);
  }

  columns(signal: AbortSignal): Promise<Columns> {
    const sql = "SET useMultistageEngine = true; SELECT table_name, column_name FROM information_schema.columns";
    return this.rowsOf(sql, signal) as Promise<Columns>;
  }

  private async rowsOf(sql: string, signal: AbortSignal): Promise<unknown[]> {
    const { resultTable, exceptions } = (await (await this.send(sql, signal)).json()) as Reply;
    if (exceptions.length > 0) throw new SoleraError("execution", exceptions[0].message);
    return resultTable?.rows ?? [];
  }

  private send(sql: string, signal: AbortSignal): Promise<Response> {
    return this.ask({ sql, queryOptions: Array.from(this.options, (pair) => pair.join("=")).join(";") }, signal);
  }
}
