// A statement apart from its numbers and strings, by which the statements of one template are recognised.
import { constantsIn, type Token } from "./lex.ts";

/** Statements with the same `text` have the same tokens, but for what their `constants` say. */
type StatementShape = Readonly<{ text: string; constants: readonly Token[] }>;

export function shapeOfStatement(sql: string): StatementShape {
  const constants = constantsIn(sql);
  let text = "";
  let position = 0;
  for (const { kind, span } of constants) {
    text += `${sql.slice(position, span.start)} ${kind === "number" ? "0" : "''"} `;
    position = span.end;
  }
  return { text: text + sql.slice(position), constants };
}
