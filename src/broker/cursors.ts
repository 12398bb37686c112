// The results that a broker keeps on disk for its clients to page through, and the limits on them.
import { rmSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Caller, mayManage } from "../access/caller.ts";
import { SoleraError, toErrorData } from "../errors/errors.ts";
import { log } from "../log/log.ts";
import { replyWithoutRows } from "../pinot/query-reply.ts";
import { cursorSettings } from "../settings/cursors.ts";
import type { Setting } from "../settings/define.ts";
import type { ActiveQuery } from "./active-query.ts";
import { type Cursor, pageOf } from "./cursor-page.ts";
import { failedReply, type Reply } from "./reply.ts";
import { RowFile } from "./row-file.ts";

const SWEEP_MS = 10_000;

export class Cursors {
  /** By request id. */
  readonly #kept = new Map<string, Cursor>();
  /** Those still being written too, since they count against the limits. */
  readonly #files = new Set<RowFile>();
  #byteCount = 0;
  readonly #sweeper = setInterval(() => this.removeExpired(), SWEEP_MS).unref();

  /** `folder` is this broker's alone. What an earlier run left there is removed. */
  constructor(
    private readonly folder: string,
    private readonly address: Readonly<{ host: string; port: number }>,
  ) {
    rmSync(folder, { recursive: true, force: true });
  }

  /** Stores the rest of a query, whose reply would begin with `head`, and answers with the first page. */
  async keep(query: ActiveQuery, head: Uint8Array): Promise<Reply> {
    const { requestId } = query.outcome();
    const { cursorLifeMs, cursorPageRows } = query.settings;
    const rows = new RowFile(join(this.folder, requestId));
    let writeMs: number;
    try {
      writeMs = await this.#write(query, rows);
    } catch (error) {
      query.cancel(toErrorData(error));
      await this.#discard(rows);
      return failedReply({ ...query.outcome(), error: toErrorData(error) });
    }
    const outcome = query.outcome();
    if (outcome.error) {
      await this.#discard(rows);
      return failedReply(outcome);
    }
    const nowMs = Date.now();
    const fields = {
      ...JSON.parse(replyWithoutRows(outcome)),
      cursorResultWriteTimeMs: Math.round(writeMs),
      submissionTimeMs: nowMs,
      expirationTimeMs: nowMs + cursorLifeMs,
      brokerHost: this.address.host,
      brokerPort: this.address.port,
      bytesWritten: rows.byteCount,
    };
    const cursor = { id: requestId, userName: query.userName, pageRows: cursorPageRows, head, rows, fields };
    this.#kept.set(requestId, cursor);
    return pageOf(cursor, 0, cursorPageRows);
  }

  /** Another user's cursor is as good as absent. */
  find(id: string, caller: Caller): Cursor | undefined {
    const cursor = this.#kept.get(id);
    return cursor && isOpenTo(caller, cursor) ? cursor : undefined;
  }

  list(caller: Caller): Cursor[] {
    return [...this.#kept.values()].filter((cursor) => isOpenTo(caller, cursor));
  }

  remove(cursor: Cursor): Promise<void> {
    this.#kept.delete(cursor.id);
    return this.#discard(cursor.rows);
  }

  removeExpired(): void {
    for (const cursor of this.#kept.values()) if (hasExpired(cursor)) void this.remove(cursor);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#sweeper);
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** Returns the time spent on the disk. */
  async #write(query: ActiveQuery, rows: RowFile): Promise<number> {
    const { resultFormat = "json", cursorCountMax, cursorBytesMax } = query.settings;
    if (resultFormat !== "json") throw new SoleraError("validation", "A cursor's pages are JSON. Accept that format.");
    this.#requireRoom(() => this.#files.size < cursorCountMax, `${cursorCountMax}`, cursorSettings.cursorCountMax);
    this.#files.add(rows);
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    let writeMs = 0;
    for (let step = await query.next(); step?.kind === "rows"; step = await query.next()) {
      const { bytes, rowCount } = step;
      const fits = () => this.#byteCount + bytes.length <= cursorBytesMax;
      this.#requireRoom(fits, `${cursorBytesMax} bytes`, cursorSettings.cursorBytesMax);
      this.#byteCount += bytes.length;
      const startMs = performance.now();
      await rows.append(bytes, rowCount);
      writeMs += performance.now() - startMs;
    }
    await rows.flush();
    return writeMs;
  }

  #requireRoom(hasRoom: () => boolean, limit: string, setting: Setting<number>): void {
    if (!hasRoom()) this.removeExpired();
    if (hasRoom()) return;
    const advice = `Delete those that have been read, or raise ${setting.config}.`;
    throw new SoleraError("resourceLimit", `The broker's cursors would pass their limit of ${limit}. ${advice}`);
  }

  async #discard(rows: RowFile): Promise<void> {
    if (!this.#files.delete(rows)) return;
    this.#byteCount -= rows.byteCount;
    await rm(rows.path, { force: true }).catch((error) => log.warn(`A cursor's file remains: ${error.message}`));
  }
}

function isOpenTo(caller: Caller, cursor: Cursor): boolean {
  return !hasExpired(cursor) && mayManage(caller, cursor.userName);
}

function hasExpired({ fields }: Cursor): boolean {
  return fields.expirationTimeMs <= Date.now();
}
