// Finds where typed statements end.

/** A string, a quoted name or a comment, closed or not; a semicolon; or a run of other text. */
const PIECE = /'[^']*'?|"[^"]*"?|--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|;|[^'";/-]+|./g;

/** `rest` is a statement that has begun but not ended, or else empty. */
export function splitStatements(text: string): Readonly<{ statements: string[]; rest: string }> {
  const statements: string[] = [];
  let rest = "";
  for (const piece of piecesOf(text)) {
    if (piece === ";") statements.push(rest.trim());
    rest = piece === ";" ? "" : rest + piece;
  }
  return { statements: statements.filter(hasWords), rest: hasWords(rest) ? rest : "" };
}

/** The same SQL without line comments, and with line breaks only in its strings. */
export function onOneLine(text: string): string {
  const kept = piecesOf(text).filter((piece) => !piece.startsWith("--"));
  return kept
    .map((piece) => (/^['"]/.test(piece) ? piece : piece.replace(/\n\s*/g, " ")))
    .join("")
    .trim();
}

export function isSetting(statement: string): boolean {
  return /^set\s/i.test(piecesOf(statement).find(isWords)?.trimStart() ?? "");
}

function piecesOf(text: string): string[] {
  return text.match(PIECE) ?? [];
}

function hasWords(text: string): boolean {
  return piecesOf(text).some(isWords);
}

function isWords(piece: string): boolean {
  return !/^(?:\s*|--.*|\/\*[\s\S]*\*\/)$/.test(piece);
}
