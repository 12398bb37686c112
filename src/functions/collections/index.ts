// Functions of arrays, maps and vectors.
import type { Functions } from "../declare.ts";
import { access } from "./access.ts";
import { reductions } from "./reductions.ts";
import { search } from "./search.ts";
import { sortKeys } from "./sort-key.ts";
import { transforms } from "./transforms.ts";
import { vectors } from "./vectors.ts";

export const functions: Functions = { ...access, ...search, ...reductions, ...transforms, ...vectors, ...sortKeys };
