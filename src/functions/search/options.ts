// Reads the `name=value` options that some functions take in one string.
import { SoleraError } from "../../errors/errors.ts";

/** `allowed` gives the pattern of each option's values. Names ignore case, and `;` or `,` separates options. */
export function readOptions<Name extends string>(
  text: string,
  allowed: Readonly<Record<Name, RegExp>>,
): Partial<Record<Name, string>> {
  const names = Object.keys(allowed) as Name[];
  const options: Partial<Record<Name, string>> = {};
  for (const pair of text.split(/[;,]/).filter((part) => part.trim() !== "")) {
    const [key, value = ""] = pair.split("=").map((part) => part.trim());
    const name = names.find((candidate) => candidate.toLowerCase() === key.toLowerCase());
    if (!name || !allowed[name].test(value)) {
      throw new SoleraError(
        "validation",
        `The option '${pair.trim()}' is not supported. There are ${names.join(", ")}.`,
      );
    }
    options[name] = value;
  }
  return options;
}
