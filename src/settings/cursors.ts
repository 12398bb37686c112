// Settings of cursors: results that a broker keeps on disk, to be read a page at a time.
import { flag, integer, period } from "./define.ts";

export const cursorSettings = {
  wantsCursor: flag({
    summary: "Keeps a JSON reply's rows for `/responseStore`, and sends only their first page.",
    default: false,
    option: "getCursor",
  }),
  cursorPageRows: integer({
    summary: "Rows in a cursor's page, unless `numRows` says otherwise.",
    default: 10_000,
    min: 1,
    config: "pinot.broker.cursor.fetch.rows",
    option: "cursorNumRows",
  }),
  cursorLifeMs: period({
    summary: "How long a cursor is kept after its query ends.",
    default: 3_600_000,
    config: "pinot.broker.cursor.response.store.expiration",
  }),
  cursorCountMax: integer({
    summary: "Most cursors that one broker keeps.",
    default: 10_000,
    min: 0,
    config: "solera.cursor.max.count",
  }),
  cursorBytesMax: integer({
    summary: "Most bytes that one broker's cursors together take on disk.",
    default: 10 * 2 ** 30,
    min: 0,
    config: "solera.cursor.max.bytes",
  }),
};
