// `solera shell`: statements from a terminal, or from a script on standard input.
import { createInterface, type Interface } from "node:readline";
import { text } from "node:stream/consumers";
import { SoleraError } from "../../errors/errors.ts";
import { connect, type QueryFlags } from "../query.ts";
import { note } from "../terminal.ts";
import { type Columns, complete } from "./completion.ts";
import { HISTORY_SIZE, History } from "./history.ts";
import { Session } from "./session.ts";
import { onOneLine, splitStatements } from "./statements.ts";

const PROMPT = "solera> ";
const NEXT_LINE_PROMPT = "   ...> ";
const HELP = `End a statement with a semicolon. SHOW TABLES; lists the tables, and SET name = value; holds until you leave.
Tab completes, Up recalls, Ctrl-C cancels, and Ctrl-D or exit leaves.`;

export async function shell(paths: readonly string[], flags: QueryFlags, interrupted: AbortSignal): Promise<void> {
  const session = new Session(await connect(paths, flags, interrupted), flags);
  if (process.stdin.isTTY) return new Prompt(session, await session.columns(interrupted), interrupted).run();
  const { statements, rest } = splitStatements(await text(process.stdin));
  for (const statement of rest ? [...statements, rest] : statements) await session.run(statement, interrupted);
}

class Prompt {
  private readonly history = new History();
  /** The list that readline steps through. */
  private recalled = [...this.history.entries];
  private readonly lines: Interface;
  /** The lines of a statement that has not ended. */
  private unfinished = "";
  /** Lines that are entered but not yet taken up, as after a paste. */
  private readonly waiting: string[] = [];
  private running: AbortController | undefined;
  private isClosed = false;
  private wake = () => {};

  constructor(
    private readonly session: Session,
    private columns: Columns,
    private readonly interrupted: AbortSignal,
  ) {
    this.lines = createInterface({
      input: process.stdin,
      // Results may be going to a file.
      output: process.stdout.isTTY ? process.stdout : process.stderr,
      history: this.recalled,
      historySize: HISTORY_SIZE,
      completer: (line: string) => complete(this.unfinished + line, this.columns),
      signal: interrupted,
    });
    // Readline keeps each line, but what is worth recalling is a whole statement.
    this.lines.on("history", (entries) => {
      this.recalled = entries;
      this.showHistory();
    });
    this.lines.on("line", (line) => {
      this.waiting.push(line);
      this.wake();
    });
    this.lines.on("close", () => {
      this.isClosed = true;
      this.wake();
    });
    this.lines.on("SIGINT", () => this.cancel());
  }

  async run(): Promise<void> {
    note(HELP);
    for (let line = await this.nextLine(); line !== undefined; line = await this.nextLine()) {
      const command = this.unfinished ? "" : line.trim().replace(/;$/, "").toLowerCase();
      if (["exit", "quit", "\\q"].includes(command)) break;
      if (command === "help") note(HELP);
      else await this.take(line);
    }
    this.lines.close();
    this.interrupted.throwIfAborted();
  }

  private async nextLine(): Promise<string | undefined> {
    if (this.waiting.length === 0 && !this.isClosed) {
      this.lines.setPrompt(this.unfinished ? NEXT_LINE_PROMPT : PROMPT);
      this.lines.prompt(true);
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    return this.waiting.shift();
  }

  private async take(line: string): Promise<void> {
    const { statements, rest } = splitStatements(`${this.unfinished}${line}\n`);
    this.unfinished = rest;
    if (statements.length === 0) return;
    this.history.add(statements.map((statement) => `${onOneLine(statement)};`).join(" "));
    this.showHistory();
    this.running = new AbortController();
    const signal = AbortSignal.any([this.running.signal, this.interrupted]);
    try {
      for (const statement of statements) {
        const startMs = performance.now();
        await this.session.run(statement, signal);
        note(`Time: ${(performance.now() - startMs).toFixed(1)} ms`);
      }
    } catch (error) {
      if (!signal.aborted && !(error instanceof SoleraError)) throw error;
      note(signal.aborted ? "Cancelled." : `Error: ${(error as Error).message}`);
    }
    this.running = undefined;
    void this.refreshColumns();
  }

  private showHistory(): void {
    this.recalled.splice(0, this.recalled.length, ...this.history.entries.slice(0, HISTORY_SIZE));
  }

  /** Tables may have come or gone. If the broker cannot say, the next statement will tell why. */
  private async refreshColumns(): Promise<void> {
    this.columns = await this.session.columns(AbortSignal.timeout(10_000)).catch(() => this.columns);
  }

  private cancel(): void {
    this.unfinished = "";
    this.waiting.length = 0;
    this.lines.write(null, { ctrl: true, name: "e" });
    this.lines.write(null, { ctrl: true, name: "u" });
    this.running?.abort();
    if (this.running) return;
    note("^C");
    this.lines.setPrompt(PROMPT);
    this.lines.prompt();
  }
}
