// What has been sent to one table, in numbered batches, and so what a query on it may answer.

export const BATCH_COLUMNS = { batch: "INT", n: "INT", label: "STRING" };

const sizeOf = (batch) => 1 + ((batch * 37) % 200);

export function rowsOfBatch(batch) {
  return Array.from({ length: sizeOf(batch) }, (_, n) => ({ batch, n, label: `batch ${batch}` }));
}

export class Ledger {
  sentCount = 0;
  /** In the order of their replies. */
  acknowledged = [];

  /** In a table that `isReplaced`, each batch takes the place of the one before. */
  constructor(table, { isReplaced = false } = {}) {
    Object.assign(this, { table, isReplaced });
    this.sql = `SELECT batch, count(*), count(DISTINCT n), sum(n), min(label), max(label) FROM ${table} GROUP BY batch LIMIT 1000000`;
  }

  nextBatch() {
    const batch = this.sentCount++;
    return { batch, rows: rowsOfBatch(batch) };
  }

  /** Throws unless each batch in an answer to `sql` was sent, and is there whole and once. */
  checkWhole(answer) {
    if (this.isReplaced && answer.length > 1) throw new Error(`${this.table} has ${answer.length} batches at once.`);
    for (const row of answer) {
      const [batch] = row;
      const size = sizeOf(batch);
      const whole = [batch, size, size, (size * (size - 1)) / 2, `batch ${batch}`, `batch ${batch}`];
      if (batch < this.sentCount && Bun.deepEquals(row, whole)) continue;
      throw new Error(`${this.table} has ${JSON.stringify(row)}, where ${JSON.stringify(whole)} was due.`);
    }
  }

  /** Of the first `count` batches to be acknowledged, those that an answer lacks. */
  missingFrom(answer, count) {
    const due = this.acknowledged.slice(0, count);
    if (this.isReplaced) {
      // A load that its sender gave up on may still replace a later one. An acknowledged one may not.
      const isStale = answer.length === 0 || due.slice(0, -1).includes(answer[0][0]);
      return isStale ? due.slice(-1) : [];
    }
    const present = new Set(answer.map(([batch]) => batch));
    return due.filter((batch) => !present.has(batch));
  }
}
