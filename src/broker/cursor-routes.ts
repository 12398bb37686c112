// Pinot's `/responseStore`: reading, listing and deleting cursors.
import { type Context, Hono } from "hono";
import { callerOf } from "../access/caller.ts";
import { integer, readSetting } from "../settings/define.ts";
import { type Cursor, fieldsOf, pageOf } from "./cursor-page.ts";
import type { Cursors } from "./cursors.ts";
import { toResponse } from "./routes.ts";

const WHOLE_NUMBER = integer({ summary: "", default: 0, min: 0 });

export function cursorRoutes(cursors: Cursors): Hono {
  const withCursor =
    (answer: (cursor: Cursor, context: Context) => Response | Promise<Response>) => (context: Context) => {
      const id = context.req.param("id") ?? "";
      const cursor = cursors.find(id, callerOf(context.req.raw));
      return cursor ? answer(cursor, context) : context.text(`Query results for ${id} not found.`, 404);
    };
  return new Hono()
    .get("/responseStore", (context) =>
      context.json(cursors.list(callerOf(context.req.raw)).map((cursor) => fieldsOf(cursor))),
    )
    .get(
      "/responseStore/:id",
      withCursor((cursor, context) => context.json(fieldsOf(cursor))),
    )
    .get("/responseStore/:id/results", withCursor(answerPage))
    .delete(
      "/responseStore/:id",
      withCursor(async (cursor, context) => {
        await cursors.remove(cursor);
        return context.text(`Query Results for ${cursor.id} deleted.`);
      }),
    )
    .delete("/responseStore", async (context) => {
      const cutoffMs = numberIn(context, "expiredBefore") ?? Date.now();
      const due = cursors.list(callerOf(context.req.raw)).filter(({ fields }) => fields.expirationTimeMs <= cutoffMs);
      cursors.removeExpired();
      await Promise.all(due.map((cursor) => cursors.remove(cursor)));
      return context.text(`Deleted ${due.length} query results before their time.`);
    });
}

async function answerPage(cursor: Cursor, context: Context): Promise<Response> {
  const offset = numberIn(context, "offset") ?? 0;
  const { rowCount } = cursor.rows;
  // The status and the words are Pinot's, for clients that page until they see them.
  if (offset > 0 && offset >= rowCount) {
    return context.text(`Offset ${offset} should be lesser than totalRecords ${rowCount}`, 500);
  }
  return toResponse(await pageOf(cursor, offset, numberIn(context, "numRows") || cursor.pageRows), context.req);
}

function numberIn({ req }: Context, name: string): number | undefined {
  const text = req.query(name);
  return text === undefined ? undefined : readSetting(WHOLE_NUMBER, name, text);
}
