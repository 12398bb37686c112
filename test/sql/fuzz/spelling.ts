// One text for both engines, with the places marked where their SQL differs.

const INNERMOST_MARK = /«([^«¦»]*)¦([^«¦»]*)»/g;

export function spelled(solera, duckDb) {
  return `«${solera}¦${duckDb}»`;
}

export function spellingsOf(text) {
  return { sql: resolved(text, "$1"), duckDbSql: resolved(text, "$2") };
}

function resolved(text, side) {
  return text.includes("«") ? resolved(text.replace(INNERMOST_MARK, side), side) : text;
}
