// Quotes a value of any length in a message.

const LENGTH_MAX = 60;

export function excerpt(text: string): string {
  if (text.length <= LENGTH_MAX) return text;
  // Half of a surrogate pair would show as a damaged character, which the value does not have.
  return `${text.slice(0, LENGTH_MAX).replace(/[\ud800-\udbff]$/, "")}…`;
}
