// Keeps text from running as a formula when a spreadsheet opens it. `asm/encode/csv.ts` does the same for batches.

const FORMULA_START = /^[=+\-@\t\r]/;
const PLAIN_NUMBER = /^[+-]\d+(\.\d+)?$/;

export function guardFormula(text: string): string {
  return FORMULA_START.test(text) && !PLAIN_NUMBER.test(text) ? `'${text}` : text;
}
