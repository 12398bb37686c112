// Splits a URL as RFC 3986 does. Unlike the `URL` class it changes nothing, so the parts join up to the same text.
import { unescape as percentDecode } from "node:querystring";
import { INT } from "../../columns/types.ts";
import { type Expression, literal, textLiteral } from "../../plan/expression.ts";
import type { Resolver } from "../declare.ts";

export type UrlParts = Readonly<{
  scheme?: string;
  user?: string;
  host?: string;
  port?: string;
  path: string;
  query?: string;
  fragment?: string;
}>;

const PARTS =
  /^(?:([A-Za-z][A-Za-z\d+.-]*):)?(?:\/\/(?:([^/?#]*)@)?(\[[^\]/?#]*\]|[^:/?#]*)(?::([^/?#]*))?)?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s;

const GROUPS = ["scheme", "user", "host", "port", "path", "query", "fragment"] as const;

/** One part by itself, which kernels find. */
export function partOf(url: Expression, name: keyof UrlParts, { apply }: Resolver): Expression {
  return apply("regexpExtract", url, textLiteral(`(?s)${PARTS.source}`), literal(INT, GROUPS.indexOf(name) + 1));
}

export function splitUrl(url: string): UrlParts {
  const [, scheme, user, host, port, path, query, fragment] = PARTS.exec(url) ?? [];
  return { scheme, user, host, port, path, query, fragment };
}

export function joinUrl(parts: UrlParts): string {
  const { scheme, host, path, query, fragment } = parts;
  const authority = host === undefined ? "" : `//${authorityOf(parts)}`;
  return `${scheme ? `${scheme}:` : ""}${authority}${path}${marked("?", query)}${marked("#", fragment)}`;
}

export function authorityOf({ user, host = "", port }: UrlParts): string {
  return `${user === undefined ? "" : `${user}@`}${host}${marked(":", port)}`;
}

export function marked(mark: string, part: string | undefined): string {
  return part === undefined ? "" : mark + part;
}

/** Each `name=value` of the query, as it is written. */
export function parametersOf({ query }: Pick<UrlParts, "query">): string[] {
  return query ? query.split("&") : [];
}

export function nameOf(parameter: string): string {
  return decoded(parameter.split("=", 1)[0]);
}

/** A `%` that starts no escape is kept. */
export function decoded(text: string): string {
  return percentDecode(text);
}
