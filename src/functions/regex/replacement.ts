// Reads the replacement of `regexpReplace`, as Java does.
import type { RE2JS } from "re2js";
import { SoleraError } from "../../errors/errors.ts";

/** Text as it is, or the number of a group. */
export type Piece = string | number;

const TOKEN = /\\([\s\S])|\$(\d+)|\$\{(\w+)\}|[\s\S][^\\$]*/gu;

export function piecesOf(replacement: string, regex: RE2JS): Piece[] {
  return [...replacement.matchAll(TOKEN)].flatMap(([token, escaped, digits, name]): Piece[] => {
    if (name !== undefined)
      return [Object.hasOwn(regex.namedGroups(), name) ? regex.namedGroups()[name] : refuse(name)];
    if (digits === undefined) return [escaped ?? token];
    // `$12` is group 1 and a 2, unless there are twelve groups.
    let length = digits.length;
    while (length > 0 && Number(digits.slice(0, length)) > regex.groupCount()) length--;
    return length > 0 ? [Number(digits.slice(0, length)), digits.slice(length)] : refuse(digits);
  });
}

function refuse(group: string): never {
  throw new SoleraError("execution", `The pattern has no group ${group} for the replacement.`);
}
