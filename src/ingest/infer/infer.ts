// Learns from a whole file what its columns are, or just how it spells the columns of a known table.
import type { Field } from "../../catalog/schema.ts";
import type { Flattening } from "../../catalog/table-config.ts";
import type { Spelling } from "../../catalog/values/convert.ts";
import { type DataType, kindOf } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { columnNamesOf } from "../names.ts";
import type { Passes } from "../passes.ts";
import { runTask } from "../threads.ts";
import { Decider } from "./decide.ts";
import { mergeProfiles, type Profiles } from "./survey.ts";

export type Inferred = Readonly<{
  columns: readonly Readonly<{ name: string; type: DataType }>[];
  spellings: ReadonlyMap<string, Spelling>;
  notes: readonly string[];
}>;

export async function inferColumns(passes: Passes): Promise<Inferred> {
  const { source, layout } = passes;
  const { names: listed = [], types, doubt, notes = [] } = layout;
  if (doubt) throw new SoleraError("badInput", `${source.name}: ${doubt}`);
  if (types) {
    const columns = columnNamesOf(listed).map((name, index) => ({ name, type: types[index] }));
    return { columns, spellings: new Map(), notes };
  }
  const unseen: Profiles = new Map(listed.map((name) => [name, new Map()]));
  const profiles = mergeProfiles([unseen, ...((await passes.run((reading) => runTask("survey", reading))) ?? [])]);
  if (profiles.size === 0) throw new SoleraError("badInput", `${source.name} is empty: it has no columns.`);
  const decider = new Decider(source, layout, profiles);
  const names = columnNamesOf([...profiles.keys()]);
  const decisions = [...profiles.values()].map((profile, index) => decider.infer(names[index], profile));
  return {
    columns: decisions.map(({ type }, index) => ({ name: names[index], type })),
    spellings: new Map(decisions.map(({ spelling }, index) => [names[index], spelling])),
    notes: [...notes, ...decisions.flatMap(({ note }) => note ?? [])],
  };
}

export async function surveySpellings(
  passes: Passes,
  tableFields: readonly Field[],
  flattening: Flattening | undefined,
): Promise<Map<string, Spelling>> {
  const fields = tableFields.filter(({ type }) => hasSpelling(type));
  const profiles = mergeProfiles(
    (await passes.run((reading) => runTask("survey", reading, { fields, flattening }))) ?? [],
  );
  const decider = new Decider(passes.source, passes.layout, profiles);
  return new Map([...profiles].map(([name, profile]) => [name, decider.spelling(name, profile)]));
}

function hasSpelling(type: DataType): boolean {
  if (type.name === "ARRAY") return hasSpelling(type.element);
  return type.name === "BIG_DECIMAL" || kindOf(type) === "integer" || kindOf(type) === "double";
}
