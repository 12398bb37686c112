// Which view is shown. It is kept in the address's fragment, which never reaches a server or its logs.
import { signal } from "@preact/signals";

export type Draft = Readonly<{ sql: string; multiStage: boolean }>;

type Route = Readonly<{ view: "query" | "tables" | "cluster"; name?: string; draft?: Draft }>;

export const route = signal(readRoute());

addEventListener("hashchange", () => {
  route.value = readRoute();
});

export function queryLink({ sql, multiStage }: Draft): string {
  return `#/query?${new URLSearchParams(multiStage ? { sql } : { sql, multiStage: "false" })}`;
}

export function tableLink(name: string): string {
  return `#/tables?${new URLSearchParams({ name })}`;
}

function readRoute(): Route {
  const [, view, query] = /^#\/(\w+)\??(.*)/s.exec(location.hash) ?? [];
  const fields = new URLSearchParams(query);
  if (view === "tables" || view === "cluster") return { view, name: fields.get("name") ?? undefined };
  const sql = fields.get("sql");
  return { view: "query", draft: sql === null ? undefined : { sql, multiStage: fields.get("multiStage") !== "false" } };
}
