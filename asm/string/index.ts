// Kernels of the string functions. Strings are UTF-8, and positions in them count UTF-16 units.
export { changeCase, concat, finishViews, pad, repeat, replace, reverse, toBase64 } from "./build";
export { changeWideCase } from "./cases";
export { digest, digestWorkBytes } from "./digests";
export { likeCharacters, likePieces } from "./like";
export { extractGroups, listMatches, longestText, replaceMatches } from "./matches";
export { readBooleans, readDoubles, readIntegers } from "./numbers";
export { reorderedBytes, reorderTexts } from "./order";
export { contains, endsWith, startsWith, strpos } from "./search";
export { listParts, right, splitPart, substr, substring, substringIndex, trim } from "./slices";
export { byteLengths, codePointCounts, firstCodePoints, keepNonAscii, lengths } from "./units";
