// Numbers a statement's parameters: each `?` in turn, or `$1` by its own number.
import { SoleraError } from "../errors/errors.ts";
import type { Token } from "./lex.ts";

export function numberParameters(tokens: readonly Token[]): Map<Token, number> {
  const parameters = tokens.filter(({ kind }) => kind === "parameter");
  return new Map(
    parameters.map((token, position) => {
      const { text, span } = token;
      if ((text === "?") !== (parameters[0].text === "?")) {
        throw new SoleraError("syntax", "A query's parameters must all be ? or all be numbered.", { span });
      }
      const index = text === "?" ? position : Number(text.slice(1)) - 1;
      if (index < 0) throw new SoleraError("syntax", "Parameters are numbered from $1.", { span });
      return [token, index];
    }),
  );
}
