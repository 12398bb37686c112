// Functions of URLs and IP addresses.
import type { Functions } from "../declare.ts";
import { addresses } from "./addresses.ts";
import { urls } from "./urls.ts";

export const functions: Functions = { ...urls, ...addresses };
