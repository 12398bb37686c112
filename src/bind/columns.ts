// Resolves column names, aliases of the select list and stars.
import { SoleraError } from "../errors/errors.ts";
import { nearestName } from "../errors/nearest.ts";
import { type Expression, reference } from "../plan/expression.ts";
import type { Name, NameTerm, Term } from "../sql/syntax.ts";
import { invalid } from "./binder.ts";
import { dotted, sameName } from "./names.ts";
import { type Field, markCorrelated, type Scope, type Selected } from "./scope.ts";

type Resolved = Readonly<{ field: Field; owner: Scope }>;

/** The field that `term` names in the nearest scope that has one. */
export function findField(term: Term, scope: Scope): Resolved | undefined {
  if (term.kind === "field") return { field: scope.fields.items[term.index], owner: scope };
  if (term.kind !== "name") return undefined;
  const qualifier = term.parts.slice(0, -1);
  const { text } = term.parts[qualifier.length];
  for (let owner: Scope | undefined = scope; owner; owner = owner.parent) {
    const fields = owner.fields.find(text, (field) => isReachedBy(qualifier, field, scope));
    if (fields.some((field) => field.column !== fields[0].column)) {
      const spellings = fields
        .slice(0, 2)
        .map((field) => [...(field.qualifier?.slice(-1) ?? []), field.name].join("."));
      throw invalid(
        `The column ${dotted(term.parts)} is ambiguous, as it may be ${spellings.join(" or ")}.`,
        term.span,
      );
    }
    if (fields.length > 0) return { field: fields[0], owner };
  }
  return undefined;
}

/** The select item whose alias `term` is, and the scope in which that item was written. */
export function findAlias(term: Term, scope: Scope): { item: Selected; scope: Scope } | undefined {
  const { aliases } = scope;
  if (!aliases || term.kind !== "name" || term.parts.length > 1) return undefined;
  const [item] = aliases.items.find(
    term.parts[0].text,
    (item) => item.isAliased && item.position < aliases.visibleCount,
  );
  return item && { item, scope: scopeOfItem(item, scope) };
}

/** An item sees only the aliases before it, so none can stand for itself. */
export function scopeOfItem(item: Selected, scope: Scope): Scope {
  return { ...scope, aliases: scope.aliases && { ...scope.aliases, visibleCount: item.position } };
}

export function fieldKey(field: Field): string {
  return `#${field.column.id}`;
}

/** Reads a field from `scope`. Nothing if its owner is grouped, and not by this field. */
export function readField({ field, owner }: Resolved, scope: Scope): Expression | undefined {
  const visible = owner.groups ? owner.groups.columns.get(fieldKey(field)) : field;
  if (!visible) return undefined;
  if (owner !== scope) {
    markCorrelated(scope, owner);
    owner.steps.reads.add(visible.column.id);
  }
  return referenceTo(visible, scope);
}

export function referenceTo(field: Field, scope: Scope): Expression {
  const expression = reference(field.column);
  if (field.isMultiValue) scope.binder.multiValues.add(expression);
  return expression;
}

/** The positions of the fields that `qualifier.*` stands for. */
export function expandStar(star: Term & { kind: "star" }, scope: Scope): number[] {
  const excluded = new Set(
    star.excluded.map((term) => {
      if (term.kind !== "name") throw invalid("EXCLUDE takes the names of columns.", term.span);
      const parts = term.parts.length === 1 ? [...star.qualifier, ...term.parts] : term.parts;
      const resolved = findField({ ...term, parts }, scope);
      if (resolved?.owner !== scope) throw unknownColumn({ ...term, parts }, scope);
      return resolved.field;
    }),
  );
  const positions = scope.fields.items.flatMap((field, index) =>
    field.hidden !== "virtual" && !excluded.has(field) && isReachedBy(star.qualifier, field, scope) ? [index] : [],
  );
  if (positions.length > 0) return positions;
  if (excluded.size > 0) throw invalid("EXCLUDE leaves no column.", star.span);
  throw star.qualifier.length > 0 ? unknownQualifier(star.qualifier, scope) : invalid("* needs a FROM.", star.span);
}

export function unknownColumn(term: NameTerm, scope: Scope): SoleraError {
  const qualifier = term.parts.slice(0, -1);
  const { text, span } = term.parts[qualifier.length];
  const names = visibleFields(scope)
    .filter((field) => isReachedBy(qualifier, field, scope))
    .map((field) => field.name);
  if (qualifier.length > 0 && names.length === 0) return unknownQualifier(qualifier, scope);
  const aliases =
    scope.aliases?.items.items.slice(0, scope.aliases.visibleCount).filter((item) => item.isAliased) ?? [];
  const suggestion = nearestName(text, [...names, ...aliases.map((item) => item.name)]);
  const subject = qualifier.length > 0 ? `${dotted(qualifier)} has` : "There is";
  return new SoleraError("unknownColumn", `${subject} no column ${text}.`, { span, suggestion });
}

function unknownQualifier(qualifier: readonly Name[], scope: Scope): SoleraError {
  const tables = new Set(visibleFields(scope).flatMap((field) => field.qualifier?.slice(-1) ?? []));
  const details = { span: qualifier[0].span, suggestion: nearestName(dotted(qualifier), tables) };
  return new SoleraError("unknownColumn", `No table in FROM is called ${dotted(qualifier)}.`, details);
}

function visibleFields(scope: Scope | undefined): readonly Field[] {
  return scope ? [...scope.fields.items, ...visibleFields(scope.parent)] : [];
}

function isReachedBy(written: readonly Name[], field: Field, { binder }: Scope): boolean {
  if (written.length === 0) return field.hidden !== "merged";
  const actual = field.qualifier?.slice(-written.length) ?? [];
  if (actual.length !== written.length) return false;
  return written.every((part, index) => sameName(part.text, actual[index], binder.ignoresCase));
}
