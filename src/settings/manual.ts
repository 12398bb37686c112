// Renders docs/settings.md from the registry. As a script, it writes the file.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Setting } from "./define.ts";
import { startupSettings } from "./node.ts";
import { pinotOptions } from "./pinot-options.ts";
import { presets } from "./presets.ts";
import { declarations } from "./settings.ts";

export const MANUAL_PATH = join(import.meta.dirname, "../../docs/settings.md");

export function renderManual(): string {
  return `# Settings

<!-- Written by \`bun run docs:settings\` from src/settings/. -->

Keys and option names ignore letter case. A value that is not allowed is an error, and so is an unknown query option. An
unknown config key is reported when the node starts, and stops it if the key is about access or TLS.

The first of these that has a value wins:

| Source | Example |
| --- | --- |
| the statement | \`SET timeoutMs=60000; SELECT ...\` |
| the request | \`{"sql": "...", "queryOptions": "timeoutMs=60000"}\` |
| a flag of \`solera start\` | \`--threads 4\` |
| \`--set\` | \`--set pinot.broker.timeoutMs=60000\` |
| the properties file of \`--config\` | \`pinot.broker.timeoutMs=60000\` |
| the cluster's config, which applies at once and is kept | \`POST /cluster/configs\` with \`{"pinot.broker.timeoutMs": 60000}\` |
| the preset of \`--defaults\` | \`--defaults pinot\`, which is ${renderPreset()} |

## For queries

Every config key in this table can be changed through \`/cluster/configs\`, without a restart unless it says so.

${renderTable(["option", "config"], Object.values(declarations))}

## Pinot's other options

These change nothing, so they are accepted only with a value that asks for what Solera does anyway.

${renderPinotOptions()}

## At start-up

These cannot be set through \`/cluster/configs\`.

${renderTable(["config"], Object.values(startupSettings))}
`;
}

function renderPreset(): string {
  return Object.entries(presets.pinot)
    .map(([key, value]) => asCode(`${key}=${value}`))
    .join(", ");
}

function renderTable(spellings: readonly ("option" | "config")[], settings: readonly Setting<unknown>[]): string {
  const titles = { option: "Query option", config: "Config key" };
  const header = [...spellings.map((spelling) => titles[spelling]), "Default", "Values", "Meaning"];
  const rows = settings.map((setting) => [
    ...spellings.map((spelling) => asCode(setting[spelling])),
    asCode(setting.default) || "unset",
    setting.allowed,
    setting.summary,
  ]);
  return renderRows(header, rows);
}

function renderPinotOptions(): string {
  const rows = pinotOptions.map(({ names, accepts, reason }) => [
    names.map(asCode).join(", "),
    accepts ? accepts.map(asCode).join(", ") || "none" : "any",
    reason,
  ]);
  return renderRows(["Query option", "Values accepted", "Why"], rows);
}

function renderRows(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function asCode(value: unknown): string {
  return value === undefined || value === "" || typeof value === "object" ? "" : `\`${value}\``;
}

if (import.meta.main) writeFileSync(MANUAL_PATH, renderManual());
