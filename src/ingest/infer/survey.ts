// Looks at every value in a piece of a file, and keeps the first that shows each trait.
import { COLUMNS_MAX, type Field } from "../../catalog/schema.ts";
import { elementsOf, quoted } from "../../catalog/values/convert.ts";
import { SoleraError } from "../../errors/errors.ts";
import { CellRows } from "../csv/cell-rows.ts";
import { PlainNumber, plainTimestamp } from "../csv/plain-cells.ts";
import type { Rows, Source } from "../formats/format.ts";
import { matchNames } from "../names.ts";
import { type Trait, traitsOfText, traitsOfValue } from "./traits.ts";

export type Example = Readonly<{ text: string; rowNumber: number }>;
export type Profile = Map<Trait, Example>;
/** By column, in the order of the file. */
export type Profiles = Map<string, Profile>;

const [ZERO, MINUS] = Buffer.from("0-");
/** One text value settles a column's type. Looking a little further tells whether it is a stray one. */
const PROSE_VALUES = 20;
const SINGLE: readonly Trait[] = ["single"];
const ARRAY: readonly Trait[] = ["array"];

export class Survey {
  readonly profiles: Profiles = new Map();
  private readonly textCounts = new Map<Profile, number>();

  /** With `fields`, it looks only at those, and for their spelling: their types are known. */
  constructor(
    private readonly source: Source,
    private readonly fields?: readonly Field[],
  ) {}

  add(rows: Rows): void {
    const wanted = this.fields?.map(({ name }) => name) ?? rows.names;
    const matches = this.fields && matchNames(wanted, rows.names);
    for (const [index, name] of wanted.entries()) {
      const names = matches?.[index] ?? [name];
      const profile = this.profileOf(name);
      const isList = this.fields?.[index].type.name === "ARRAY";
      if (names.length === 0) continue;
      if (rows instanceof CellRows && !isList) this.addCells(profile, rows, rows.names.indexOf(names[0]));
      else this.addValues(profile, rows, rows.values(names), isList);
    }
  }

  private profileOf(name: string): Profile {
    const profile = this.profiles.get(name) ?? new Map();
    if (this.profiles.set(name, profile).size <= COLUMNS_MAX) return profile;
    throw new SoleraError("badInput", `${this.source.name} has more than ${COLUMNS_MAX} columns.`);
  }

  private isSettled(profile: Profile): boolean {
    return !this.fields && profile.has("prose");
  }

  private addCells(profile: Profile, rows: CellRows, field: number): void {
    const { cells, firstCells } = rows;
    const { bytes, bounds } = cells;
    const number = new PlainNumber();
    let shapesSeen = 0;
    if (this.isSettled(profile)) return;
    for (let row = 0; row < firstCells.length; row++) {
      const cell = firstCells[row] + field;
      const shape = shapeOf(bytes, bounds[2 * cell], bounds[2 * cell + 1], number);
      if ((shape & shapesSeen) !== 0) continue;
      shapesSeen |= shape;
      const text = cells.text(cell);
      this.note(profile, traitsOfText(text, true, this.source.options.firstYear), text, rows, row);
      if (this.isSettled(profile)) return;
    }
  }

  private addValues(profile: Profile, rows: Rows, values: readonly unknown[], isList: boolean): void {
    const { multiValueDelimiter = ";" } = this.source.options;
    for (const [row, value] of values.entries()) {
      const elements = isList && typeof value === "string" ? elementsOf(value, { multiValueDelimiter }) : value;
      if (!Array.isArray(elements)) {
        this.note(profile, this.traitsOf(profile, value), value, rows, row);
        if (value !== null && value !== undefined) this.note(profile, SINGLE, value, rows, row);
        continue;
      }
      this.note(profile, ARRAY, value, rows, row);
      for (const element of elements) this.note(profile, this.traitsOf(profile, element), element, rows, row);
    }
  }

  private note(profile: Profile, traits: readonly Trait[], value: unknown, rows: Rows, row: number): void {
    for (const trait of traits) {
      if (!profile.has(trait)) profile.set(trait, { text: quoted(value), rowNumber: rows.rowNumber(row) });
    }
    if (!traits.includes("text")) return;
    const textCount = 1 + (this.textCounts.get(profile) ?? 0);
    this.textCounts.set(profile, textCount);
    if (textCount === PROSE_VALUES) this.note(profile, ["prose"], value, rows, row);
  }

  private traitsOf(profile: Profile, value: unknown): readonly Trait[] {
    if (value === null || value === undefined) return [];
    if (typeof value !== "string") return traitsOfValue(value);
    return this.isSettled(profile) ? [] : traitsOfText(value, this.fields !== undefined, this.source.options.firstYear);
  }
}

/** One bit, which two cells share only if they have the same traits. 0 for a cell that must be looked at. */
function shapeOf(bytes: Uint8Array, start: number, end: number, number: PlainNumber): number {
  if (start === end) return 1;
  if (!number.read(bytes, start, end)) return Number.isNaN(plainTimestamp(bytes, start, end)) ? 0 : 2;
  const first = bytes[start] === MINUS ? start + 1 : start;
  const wholeDigits = end - first - (number.scale > 0 ? number.scale + 1 : 0);
  const couldBeThousands = number.scale === 3 && wholeDigits <= 3;
  const fraction = couldBeThousands ? 2 : Math.min(number.scale, 1);
  const zeros = bytes[first] === ZERO ? Math.min(wholeDigits, 2) : 0;
  return 4 << (3 * zeros + fraction);
}

/** The pieces must be in the order of the file. */
export function mergeProfiles(pieces: readonly Profiles[]): Profiles {
  const merged: Profiles = new Map();
  for (const [name, profile] of pieces.flatMap((profiles) => [...profiles])) {
    merged.set(name, new Map([...profile, ...(merged.get(name) ?? [])]));
  }
  return merged;
}
