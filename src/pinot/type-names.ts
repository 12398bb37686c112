// Our types under the names that Pinot's replies give them.
import type { DataType } from "../columns/types.ts";

export function pinotTypeName(type: DataType, multiStage: boolean): string {
  if (type.name === "NULL") return "UNKNOWN";
  if (type.name === "JSON" && multiStage) return "STRING";
  if (type.name !== "ARRAY") return type.name;
  const { name } = type.element;
  // Pinot has no names for these arrays, and its clients refuse names that they do not know.
  if (name === "ARRAY" || name === "MAP") return "OBJECT";
  return name === "JSON" || name === "NULL" ? "STRING_ARRAY" : `${name}_ARRAY`;
}
