// Settles each column's type and spelling from its traits, or says what would settle them.
import type { Spelling } from "../../catalog/values/convert.ts";
import type { DecimalSeparator } from "../../catalog/values/numbers.ts";
import type { DateOrder } from "../../catalog/values/timestamps.ts";
import * as types from "../../columns/types.ts";
import { badRow, type Layout, type Source } from "../formats/format.ts";
import type { Profile, Profiles } from "./survey.ts";
import type { Trait } from "./traits.ts";

export type Decision = Readonly<{ type: types.DataType; spelling: Spelling; note?: string }>;

const FAMILIES = ["boolean", "number", "timestamp"] as const;

const KEPT_AS_TEXT: Partial<Record<Trait, string>> = {
  unit: "has a unit",
  shortYear: "does not say its century (the reader option firstYear does)",
};

export class Decider {
  /** What the file's columns of numbers and dates show between them. */
  private readonly shown = new Set<Trait>();

  constructor(
    private readonly source: Source,
    private readonly layout: Layout,
    profiles: Profiles,
  ) {
    for (const profile of profiles.values()) {
      if (profile.has("text") || profile.has("shortYear")) continue;
      for (const trait of profile.keys()) this.shown.add(trait);
    }
  }

  /** The narrowest type that loses nothing. */
  infer(name: string, profile: Profile): Decision {
    if (profile.has("object") || (profile.has("array") && profile.has("single"))) {
      return { type: types.JSON_TEXT, spelling: {} };
    }
    const decision = this.inferElement(name, profile);
    return profile.has("array") ? { ...decision, type: types.arrayOf(decision.type) } : decision;
  }

  spelling(name: string, profile: Profile): Spelling {
    return {
      decimalSeparator: profile.has("number") ? this.separator(name, profile) : undefined,
      dateOrder: profile.has("timestamp") ? this.order(name, profile) : undefined,
    };
  }

  private inferElement(name: string, profile: Profile): Decision {
    const families = FAMILIES.filter((family) => profile.has(family));
    const obstacle = this.obstacle(profile, families);
    if (obstacle) return { type: types.STRING, spelling: {}, note: whyText(name, profile, obstacle) };
    if (families.length === 0) return { type: types.STRING, spelling: {} };
    const spelling = this.spelling(name, profile);
    if (families[0] === "boolean")
      return { type: profile.has("clearBoolean") ? types.BOOLEAN : types.STRING, spelling };
    if (families[0] === "timestamp") return { type: types.TIMESTAMP, spelling };
    const isComma = spelling.decimalSeparator === ",";
    const hasFraction = profile.has("fraction") || profile.has(isComma ? "commaOrThousands" : "pointOrThousands");
    if (profile.has("huge") || (hasFraction && profile.has("precise"))) return { type: types.WIDE_DECIMAL, spelling };
    return { type: hasFraction ? types.DOUBLE : types.LONG, spelling };
  }

  /** The trait that keeps a column from being anything but text. */
  private obstacle(profile: Profile, families: readonly Trait[]): Trait | undefined {
    const has = (...traits: Trait[]) => traits.every((trait) => profile.has(trait));
    const later = (...traits: readonly Trait[]) =>
      traits.toSorted((left, right) => (profile.get(left)?.rowNumber ?? 0) - (profile.get(right)?.rowNumber ?? 0))[1];
    const usesComma = this.source.options.decimalSeparator === "," || has("comma") || this.isContinental();
    if (families.length > 1) return later(...families);
    if (has("point", "comma")) return later("point", "comma");
    if (has("dayFirst", "monthFirst") && !this.source.options.dateOrder) return later("dayFirst", "monthFirst");
    if (has("special", "precise") || has("special", "huge")) return "special";
    if (has("pointGroups") && (has("point") || !usesComma)) return "pointGroups";
    if (has("spaceGroups") && !has("fraction")) return "spaceGroups";
    return (["unit", "text", "code", "shortYear"] as const).find((trait) => has(trait));
  }

  /** Semicolons between cells, and commas in numbers. */
  private isContinental(): boolean {
    return this.layout.dialect?.delimiter === ";" && this.shown.has("comma") && !this.shown.has("point");
  }

  private separator(name: string, profile: Profile): DecimalSeparator {
    const { shown } = this;
    if (this.source.options.decimalSeparator) return this.source.options.decimalSeparator;
    if (profile.has("point")) return ".";
    if (profile.has("comma") || profile.has("pointGroups") || this.isContinental()) return ",";
    if (shown.has("point") && !shown.has("comma")) return ".";
    const mayUseComma = shown.has("comma") || this.layout.dialect?.delimiter === ";";
    const doubtful = profile.get("commaOrThousands") ?? (mayUseComma ? profile.get("pointOrThousands") : undefined);
    if (!doubtful) return ".";
    const problem =
      `${doubtful.text} could be a fraction or have a mark for thousands. ` +
      'Set the reader option decimalSeparator to "." or ","';
    throw badRow(this.source, doubtful.rowNumber, problem, name);
  }

  private order(name: string, profile: Profile): DateOrder {
    if (this.source.options.dateOrder) return this.source.options.dateOrder;
    const witness = profile.has("dayFirst") || profile.has("monthFirst") ? profile : this.shown;
    if (witness.has("dayFirst") !== witness.has("monthFirst")) return witness.has("dayFirst") ? "DMY" : "MDY";
    const doubtful = profile.get("eitherOrder") ?? profile.get("monthFirst");
    if (!doubtful) return "DMY";
    const problem =
      `the file does not settle whether the day or the month comes first in ${doubtful.text}. ` +
      "Set the reader option dateOrder to DMY or MDY";
    throw badRow(this.source, doubtful.rowNumber, problem, name);
  }
}

/** Only for a column that the user may have taken for numbers or dates. */
function whyText(name: string, profile: Profile, obstacle: Trait): string | undefined {
  const example = profile.get(obstacle);
  if (!example || obstacle === "code") return undefined;
  const typedRows = FAMILIES.flatMap((family) => profile.get(family)?.rowNumber ?? []);
  const looksTyped = typedRows.some((rowNumber) => !profile.has("prose") || rowNumber < example.rowNumber);
  if (!looksTyped && obstacle !== "unit") return undefined;
  const reason = KEPT_AS_TEXT[obstacle] ?? "does not read as its other values do";
  return `${name} is text, as ${example.text} in row ${example.rowNumber} ${reason}.`;
}
