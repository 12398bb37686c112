// Tells which terms of one SELECT are the same, as GROUP BY, DISTINCT and ORDER BY need to know.
import { expressionKey } from "../plan/expression-key.ts";
import { type Ordering, type Term, termsIn } from "../sql/syntax.ts";
import { fieldKey, findAlias, findField } from "./columns.ts";
import { dotted } from "./names.ts";
import { bindParameter } from "./parameters.ts";
import type { Scope } from "./scope.ts";

/** Terms have one key if they differ only in spacing, letter case, qualifiers or the use of aliases. */
export function termKey(term: Term, scope: Scope): string {
  const { byTerm, byText } = scope.termKeys;
  return byTerm.getOrInsertComputed(term, () => {
    const resolved = findField(term, scope);
    if (resolved) return fieldKey(resolved.field);
    const alias = findAlias(term, scope);
    if (alias) return termKey(alias.item.term, alias.scope);
    const inner = termsIn(term).map((input) => termKey(input, scope));
    // Numbering keeps a key short however large its term is.
    return byText.getOrInsert(JSON.stringify([term.kind, ownParts(term, scope), inner]), String(byText.size));
  });
}

function ownParts(term: Term, scope: Scope): unknown {
  const textOf = ({ span }: Pick<Term, "span">) => {
    const text = scope.binder.textOf(span);
    // The same text means something else where its `?` is another parameter.
    return scope.binder.parameters.length > 0 && text.includes("?") ? span.start : text;
  };
  const directionOf = ({ descending, nullsFirst }: Ordering) => [descending, nullsFirst];
  switch (term.kind) {
    case "name":
      return dotted(term.parts).toLowerCase();
    case "number":
    case "string":
    case "bytes":
      return term.text;
    case "truth":
      return term.value;
    case "parameter":
      return expressionKey(bindParameter(term.index, scope.binder));
    case "interval":
      return term.parts.map((part) => part.unit);
    case "operator":
      return term.name;
    case "cast":
      return [term.type, !!term.isTried];
    case "subquery":
    case "exists":
      return textOf(term.query);
    case "any":
      return [term.comparison, textOf(term.query)];
    case "call": {
      const { key, inputs, distinct, orderBy, ignoresNulls, over } = term;
      const window = over && [over.base?.text, over.partitionBy.length, over.orderBy.map(directionOf)];
      return [
        key,
        inputs.length,
        distinct,
        orderBy.map(directionOf),
        ignoresNulls,
        window,
        over?.frame && textOf(over.frame),
      ];
    }
    case "all":
    case "star":
    case "field":
    case "row":
      return undefined;
  }
}
