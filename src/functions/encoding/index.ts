// Encodings, hashes and UUIDs.
import type { Functions } from "../declare.ts";
import { conversions } from "./conversions.ts";
import { hashes } from "./hashes.ts";
import { uuids } from "./uuids.ts";

export const functions: Functions = { ...conversions, ...hashes, ...uuids };
