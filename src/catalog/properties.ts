// Reads the properties of a JSON document, and remembers which of them nobody asked for.
import { SoleraError } from "../errors/errors.ts";
import { isJsonObject, type JsonObject } from "./json.ts";
import { quoted } from "./values/convert.ts";

export class Properties {
  readonly json: JsonObject;
  private readonly asked = new Set<string>();
  private readonly children = new Map<string, Properties>();

  /** `subject` names the document in errors, and `path` is a JSON pointer into it. */
  constructor(
    json: unknown,
    private readonly subject: string,
    private readonly path = "",
  ) {
    if (!isJsonObject(json)) throw this.invalid(`${path || "it"} must be a JSON object`);
    this.json = json;
  }

  invalid(reason: string): SoleraError {
    return new SoleraError("badInput", `Invalid ${this.subject}: ${reason}.`);
  }

  value(key: string): unknown {
    this.asked.add(key);
    return this.json[key] ?? undefined;
  }

  text(key: string): string | undefined {
    const value = this.value(key);
    if (value === undefined || typeof value === "string") return value;
    throw this.mistyped(key, "text");
  }

  requiredText(key: string): string {
    const text = this.text(key);
    if (!text) throw this.invalid(`${this.path}/${key} is required`);
    return text;
  }

  /** One of `choices`, written in any case. */
  choice<Choice extends string>(key: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.text(key)?.toUpperCase();
    const choice = choices.find((candidate) => candidate === text);
    if (text !== undefined && choice === undefined) throw this.mistyped(key, `one of ${choices.join(", ")}`);
    return choice;
  }

  /** Pinot's configs often write booleans and numbers as text. */
  boolean(key: string): boolean | undefined {
    const value = this.value(key);
    if (value === undefined) return undefined;
    if (!/^(true|false)$/i.test(String(value))) throw this.mistyped(key, "true or false");
    return String(value).toLowerCase() === "true";
  }

  count(key: string): number | undefined {
    const value = this.value(key);
    if (value === undefined) return undefined;
    if (!/^[1-9]\d{0,14}$/.test(String(value))) throw this.mistyped(key, "a whole number above 0");
    return Number(value);
  }

  texts(key: string): string[] | undefined {
    const value = this.value(key);
    if (value === undefined || (Array.isArray(value) && value.every((item) => typeof item === "string"))) return value;
    throw this.mistyped(key, "a list of names");
  }

  /** An absent object reads as an empty one. */
  object(key: string): Properties {
    return this.child(this.value(key) ?? {}, key);
  }

  objects(key: string): Properties[] {
    const value = this.value(key) ?? [];
    if (!Array.isArray(value)) throw this.mistyped(key, "a list");
    return value.map((item, index) => this.child(item, `${key}/${index}`));
  }

  /** Accepts `key` only where its value asks for what Solera does anyway. */
  acceptIf(key: string, ...values: readonly string[]): void {
    if (values.includes(String(this.json[key]))) this.asked.add(key);
  }

  /** By JSON pointer. Those that ask for nothing, such as an empty list, are left out. */
  unrecognized(): JsonObject {
    const own = Object.entries(this.json).filter(([key, value]) => !this.asked.has(key) && !isEmpty(value));
    return Object.fromEntries([
      ...own.map(([key, value]) => [`${this.path}/${key}`, value]),
      ...[...this.children.values()].flatMap((child) => Object.entries(child.unrecognized())),
    ]);
  }

  private child(json: unknown, key: string): Properties {
    return this.children.getOrInsertComputed(key, () => new Properties(json, this.subject, `${this.path}/${key}`));
  }

  private mistyped(key: string, expected: string): SoleraError {
    return this.invalid(`${this.path}/${key} must be ${expected}, not ${quoted(this.json[key])}`);
  }
}

export function isEmpty(value: unknown): boolean {
  if (value === null || value === undefined) return true;
  return (Array.isArray(value) || isJsonObject(value)) && Object.keys(value).length === 0;
}
