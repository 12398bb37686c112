// What the editor offers as the user types: tables, their columns, functions and keywords.
import { type Completion, type CompletionSource, completeFromList, ifNotIn } from "@codemirror/autocomplete";
import { keywordCompletionSource, SQLDialect, schemaCompletionSource } from "@codemirror/lang-sql";
import { computed } from "@preact/signals";
import type { Table } from "../../client/client.ts";
import { functions, quoted, tables } from "../common/catalog.ts";

export const dialect = SQLDialect.define({
  keywords: `all analyze and any as asc asof between by case cast cross cube current desc describe distinct else end
    escape except exclude exists explain fetch filter following from full group grouping having ilike in inner intersect
    interval is join left like limit natural not nulls offset on or order outer over partition preceding qualify range
    right rollup row rows select set sets show tables then unbounded union unnest using values when where window
    with`.replaceAll(/\s+/g, " "),
  types: "array big_decimal bigint boolean bytes decimal double float int json long string timestamp varchar",
  caseInsensitiveIdentifiers: true,
});

const NOT_CODE = ["String", "LineComment", "BlockComment", "."];

/** It knows the aliases of tables, and so what may follow a dot. */
const schemaSource = computed(() => {
  const entries = (tables.value ?? []).map((table) => {
    const self = { label: table.name, apply: quoted(table.name), type: "class", detail: "table" };
    return [table.name, { self, children: columnsOf(table) }] as const;
  });
  return schemaCompletionSource({ dialect, schema: Object.fromEntries(entries) });
});

const functionSource = computed(() =>
  completeFromList(
    functions.value.map(({ name, kind }) => ({ label: name, type: "function", detail: kind, boost: -1 })),
  ),
);

/** The columns of the tables that the text names. */
const columnSource: CompletionSource = (context) => {
  const words = new Set(
    context.state.doc
      .toString()
      .toLowerCase()
      .match(/[\p{L}\p{N}_-]+/gu),
  );
  const named = (tables.value ?? []).filter(({ name }) => words.has(name.toLowerCase()));
  return completeFromList(named.flatMap(columnsOf))(context);
};

/** A library source would offer its names after a dot too. */
function unqualified(source: CompletionSource): CompletionSource {
  return ifNotIn(NOT_CODE, (context) => (context.matchBefore(/\.\w*/) ? null : source(context)));
}

export const completionSources: CompletionSource[] = [
  (context) => schemaSource.value(context),
  unqualified(columnSource),
  unqualified((context) => functionSource.value(context)),
  unqualified(keywordCompletionSource(dialect, true)),
];

function columnsOf({ columns }: Table): Completion[] {
  return columns.map(({ name, type }) => ({
    label: name,
    apply: quoted(name),
    type: "property",
    detail: type,
    boost: 2,
  }));
}
