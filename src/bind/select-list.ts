// Lists the items of a SELECT, with its stars expanded and every result named.

import { SELECT_ITEMS_MAX } from "../sql/limits.ts";
import type { Select, Term } from "../sql/syntax.ts";
import { invalid } from "./binder.ts";
import { expandStar } from "./columns.ts";
import { nameOf } from "./result-names.ts";
import type { Scope, Selected } from "./scope.ts";

/** A name that a star would repeat gets a number, as in `id`, `id0`, `id1`. */
export function listItems(select: Select, scope: Scope): Selected[] {
  const items: Selected[] = [];
  const taken = new Set<string>();
  const nextNumbers = new Map<string, number>();
  const add = (term: Term, alias: string | undefined) => {
    scope.binder.countColumns(1);
    const position = items.length;
    if (position === SELECT_ITEMS_MAX)
      throw invalid(`A SELECT may have at most ${SELECT_ITEMS_MAX} columns.`, term.span);
    const plain = alias ?? nameOf(term, position, scope);
    let name = plain;
    while (term.kind === "field" && taken.has(name)) {
      const number = nextNumbers.get(plain) ?? 0;
      nextNumbers.set(plain, number + 1);
      name = plain + number;
    }
    taken.add(name);
    items.push({ name, term, position, isAliased: alias !== undefined });
  };
  for (const { term, alias } of select.items) {
    if (term.kind !== "star") add(term, alias?.text);
    else for (const index of expandStar(term, scope)) add({ kind: "field", index, span: term.span }, undefined);
  }
  return items;
}
