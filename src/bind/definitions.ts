// Binds WITH clauses, and each use of the queries that they name.
import type { Definition, Name } from "../sql/syntax.ts";
import { invalid } from "./binder.ts";
import { NameIndex } from "./names.ts";
import { share } from "./plans.ts";
import { bindQuery } from "./query.ts";
import { innerScope, markCorrelated, type Relation, type Scope } from "./scope.ts";
import { aliased } from "./sources.ts";

export type NamedQuery = Readonly<{ name: string; use(scope: Scope): Relation }>;

/** Each definition sees those before it. */
export function withDefinitions(definitions: readonly Definition[], outer: Scope): Scope {
  const names = new Set<string>();
  let scope = outer;
  for (const definition of definitions) {
    const { text, span } = definition.alias.name;
    outer.binder.requireMultiStage("WITH", span);
    if (names.has(text)) throw invalid(`WITH defines ${text} twice.`, span);
    names.add(text);
    const named = new NameIndex([define(definition, scope)], outer.binder.ignoresCase);
    scope = { ...innerScope(scope, [], "WITH"), definitions: named };
  }
  return scope;
}

/** Nothing if no WITH clause defines `name`. */
export function useDefinition(name: Name, scope: Scope): Relation | undefined {
  for (let owner: Scope | undefined = scope; owner; owner = owner.parent) {
    const named = owner.definitions?.find(name.text)[0];
    if (named) return named.use(scope);
  }
  return undefined;
}

export function definedNames(scope: Scope | undefined): string[] {
  return scope ? [...(scope.definitions?.names() ?? []), ...definedNames(scope.parent)] : [];
}

function define({ alias, query }: Definition, outer: Scope): NamedQuery {
  const { binder } = outer;
  const scope = innerScope(outer, [], "WITH");
  const bindAnew = () => aliased(bindQuery(query, scope), alias);
  const relation = bindAnew();
  const sharedId = binder.nextSharedId();
  return {
    name: alias.name.text,
    use(user) {
      if (!scope.correlation.found) return share(relation, sharedId, binder);
      // Its rows depend on an outer row, so they cannot be computed just once, and nor can those of its user.
      markCorrelated(user, outer);
      return bindAnew();
    },
  };
}
