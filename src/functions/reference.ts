// Writes docs/functions.md from the declarations, when run as a script.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { aggregateEntries, SAMPLE_TABLE } from "./aggregate/reference.ts";
import type { Description, Functions, Overload, Shown } from "./declare.ts";
import { TEXT_BYTES_MAX } from "./loops.ts";
import { DECIMAL_DIGITS_MAX } from "./numbers/decimals.ts";
import { sections } from "./registry.ts";
import { signatureText } from "./signature.ts";
import { unsupportedFamilies } from "./unsupported.ts";

export const REFERENCE_PATH = join(import.meta.dirname, "../../docs/functions.md");

type Row = Description & Readonly<{ signatures: readonly string[] }>;

const INTRODUCTION = `# Functions

\`bun run docs:functions\` writes this page from the declarations in \`src/functions\`, and the tests run every example.

- Names ignore case and underscores, so \`DATE_TRUNC\` is \`dateTrunc\`.
- A NULL argument gives NULL, unless the entry says otherwise.
- Arguments are cast to the types shown. \`T\` is the common type of the arguments so marked, brackets mark what may be
  left out, and a \`constant\` may not read a column.
- Times are epoch milliseconds, as a TIMESTAMP or a LONG, in UTC unless a zone such as \`Europe/Oslo\` or \`+05:30\` is given.
- Examples are in the MSE dialect. Text in bold marks where Pinot's meaning differs from PostgreSQL's.
- A function may build a string of up to ${TEXT_BYTES_MAX / 2 ** 20} MiB, and a decimal of up to ${DECIMAL_DIGITS_MAX} digits.
`;

const CASTS = `## Casts

\`CAST(value AS type)\` fails when the value has no counterpart in the type. Arrays are cast element by element.

| To | Rule |
| --- | --- |
| INT, LONG | Fractions are dropped. Text is trimmed; for a LONG it may also be a timestamp. |
| FLOAT, DOUBLE | The nearest value. Text may be \`NaN\` or \`Infinity\`. |
| DECIMAL, DECIMAL(p, s) | A double counts as its shortest text. With \`s\`, halves round away from zero. |
| BOOLEAN | Numbers other than 0 are true, as are the texts \`true\` and \`1\`. |
| TIMESTAMP | Epoch milliseconds, or text such as \`2024-01-02\`, \`2024-01-02 03:04:05.6\` or \`2024-01-02T03:04+01:00\`. DATE means the same, and keeps the time of day. |
| STRING | Doubles as Java writes them (\`1.0\`, \`1.0E7\`), and bytes in hexadecimal. |
| BYTES | From hexadecimal text, in the SSE dialect only. |
`;

const AGGREGATES = `## Aggregates

Each also works as a window function. The examples read from this table:

\`\`\`sql
${SAMPLE_TABLE}
\`\`\`
`;

export function renderReference(): string {
  const scalars = Object.entries(sections).map(([title, functions]) => scalarSection(title, functions));
  const missing = unsupportedFamilies.map(({ what }) => `- ${what}\n`).join("");
  return [
    INTRODUCTION,
    CASTS,
    ...scalars,
    AGGREGATES,
    table(aggregateEntries()),
    `## Not supported\n\n${missing}`,
  ].join("\n");
}

function scalarSection(title: string, functions: Functions): string {
  const rows = Object.entries(functions).flatMap(([name, { description, overloads }]) =>
    description
      ? [{ ...description, signatures: overloads.map((one) => signatureText(name, one) + resultText(one)) }]
      : [],
  );
  const variants = Object.keys(functions).filter((name) => functions[name].variantOf);
  const note = `\nThese take an array in place of one argument, and give an array: ${variants.map(code).join(", ")}.\n`;
  return `## ${title}\n\n${table(rows)}${variants.length > 0 ? note : ""}`;
}

function resultText({ returns }: Overload): string {
  if (typeof returns === "object") return ` → ${returns.mse} (SSE: ${returns.sse})`;
  return typeof returns === "string" ? ` → ${returns}` : "";
}

function shownText(value: Shown): string {
  if (Array.isArray(value)) return `[${value.map(shownText).join(", ")}]`;
  return typeof value === "bigint" || typeof value === "number" ? String(value) : JSON.stringify(value);
}

function table(rows: readonly Row[]): string {
  const lines = rows.map(({ signatures, aliases = [], summary, example }) => {
    const also = aliases.length > 0 ? ` Also ${aliases.map(code).join(", ")}.` : "";
    const cells = [
      signatures.map(code).join("<br>"),
      summary + also,
      `${code(example[0])} → ${code(shownText(example[1]))}`,
    ];
    return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`;
  });
  return `| Function | Meaning | Example |\n| --- | --- | --- |\n${lines.join("")}`;
}

function code(text: string): string {
  return `\`${text}\``;
}

if (import.meta.main) writeFileSync(REFERENCE_PATH, renderReference());
