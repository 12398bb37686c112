// Learns from whole files what their columns are, or just how one spells the columns of a known table.
import type { Spelling } from "../../catalog/values/convert.ts";
import { type DataType, kindOf, sameType, typeText } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import type { Layout, Source } from "../formats/format.ts";
import { columnNamesOf, matchNames } from "../names.ts";
import type { Passes } from "../passes.ts";
import type { Target } from "../target.ts";
import { runTask } from "../threads.ts";
import { Decider, type Decision } from "./decide.ts";
import { mergeProfiles, type Profile, type Profiles } from "./survey.ts";

type Inferred = Readonly<{
  columns: readonly Readonly<{ name: string; type: DataType }>[];
  spellings: ReadonlyMap<string, Spelling>;
  notes: readonly string[];
}>;

/** What one file shows. The profiles of a file that declares its types are empty. */
export type Observed = Readonly<{ source: Source; layout: Layout; profiles: Profiles; notes: readonly string[] }>;

export async function observe(passes: Passes): Promise<Observed> {
  const { source, layout, notes } = passes;
  if (layout.doubt) throw new SoleraError("badInput", `${source.name}: ${layout.doubt}`);
  const unseen: Profiles = new Map(layout.names?.map((name) => [name, new Map()]));
  const surveyed = layout.types ? [] : await passes.run((reading) => runTask("survey", reading));
  return { source, layout, notes, profiles: mergeProfiles([unseen, ...(surveyed ?? [])]) };
}

/** `given` has the types that the user chose, by column. */
export function inferColumns(files: readonly Observed[], given: ReadonlyMap<string, DataType> = new Map()): Inferred {
  const profiles = new Map<string, Profile>();
  const declared = new Map<string, DataType>();
  for (const { source, layout, profiles: own } of files) {
    const known = [...profiles.keys()];
    const matches = matchNames(known, [...own.keys()]);
    const renamed = new Map(known.map((name, index) => [matches[index][0], name]));
    for (const [index, [ownName, profile]] of [...own].entries()) {
      const name = renamed.get(ownName) ?? ownName;
      profiles.set(name, new Map([...profile, ...(profiles.get(name) ?? [])]));
      const type = layout.types?.[index];
      if (type && !given.has(name)) declared.set(name, agreed(name, declared.get(name) ?? type, type, source));
    }
  }
  const [{ source, layout }] = files;
  if (profiles.size === 0) throw new SoleraError("badInput", `${source.name} is empty: it has no columns.`);
  const names = columnNamesOf([...profiles.keys()]);
  const chosen = chosenTypes(given, names);
  const decider = new Decider(source, layout, profiles);
  const decisions = [...profiles].map(([name, profile], index): Decision => {
    const type = chosen.get(names[index]) ?? declared.get(name);
    if (!type) return decider.infer(names[index], profile);
    return { type, spelling: hasSpelling(type) && !layout.types ? decider.spelling(name, profile) : {} };
  });
  return {
    columns: decisions.map(({ type }, index) => ({ name: names[index], type })),
    spellings: new Map(decisions.map(({ spelling }, index) => [names[index], spelling])),
    notes: [...files.flatMap(({ notes }) => notes), ...decisions.flatMap(({ note }) => note ?? [])],
  };
}

function agreed(name: string, earlier: DataType, type: DataType, source: Source): DataType {
  if (sameType(earlier, type)) return type;
  throw new SoleraError(
    "badInput",
    `${source.name} has ${name} as ${typeText(type)}, and an earlier file as ${typeText(earlier)}. ` +
      `Choose with --schema ${name}=TYPE.`,
  );
}

function chosenTypes(given: ReadonlyMap<string, DataType>, names: readonly string[]): Map<string, DataType> {
  const matches = matchNames([...given.keys()], names);
  return new Map(
    [...given].map(([wanted, type], index) => {
      const [name] = matches[index];
      if (name !== undefined) return [name, type];
      throw new SoleraError("badInput", `There is no column ${wanted} to give a type. There are ${names.join(", ")}.`);
    }),
  );
}

export async function surveySpellings(passes: Passes, target: Target): Promise<Map<string, Spelling>> {
  const fields = target.fields.filter(({ type }) => hasSpelling(type));
  const profiles = mergeProfiles((await passes.run((reading) => runTask("survey", reading, { fields, target }))) ?? []);
  const decider = new Decider(passes.source, passes.layout, profiles);
  return new Map([...profiles].map(([name, profile]) => [name, decider.spelling(name, profile)]));
}

function hasSpelling(type: DataType): boolean {
  if (type.name === "ARRAY") return hasSpelling(type.element);
  return type.name === "BIG_DECIMAL" || kindOf(type) === "integer" || kindOf(type) === "double";
}
