// Cuts a failing query and its tables down, and writes them as a case for a SQL file.
import { formatRow } from "../../../bench/answers/cells.ts";
import { QueryMaker } from "./queries.ts";
import { declarationsOf, Trial } from "./trial.ts";

/** Each try at fewer rows loads the tables again. */
const LOADS_MAX = 40;

export async function shrink(world, { seed, variant }) {
  const question = await shortestQuestion(world, seed, variant);
  const tables = await fewestRows({ ...world, tables: tablesReadBy(question, world.tables) }, question, variant);
  const paragraphs = tables.map((table) => {
    const heading = `table ${table.name} (${declarationsOf(table)}) ${JSON.stringify(table.options)}`;
    return [heading, ...table.rows.map(formatRow)].join("\n");
  });
  return `${[...paragraphs, question.sql].join("\n\n")}\n`;
}

async function fails(trial, question, name) {
  const rows = await trial.expectedRows(question);
  const variant = trial.databases.variants().find((each) => each.variant === name);
  return Boolean(rows && (await trial.judge(variant, question, rows)).fault);
}

async function shortestQuestion(world, seed, variant) {
  using trial = await Trial.open(world);
  const make = (cuts) => {
    const maker = new QueryMaker(world, seed, cuts);
    return { question: maker.question(), parts: maker.parts, cuts };
  };
  let best = make(new Set());
  for (let index = 0; index < best.parts.length; index++) {
    const tried = make(new Set([...best.cuts, best.parts[index]]));
    if (tried.question.sql.length >= best.question.sql.length || !(await fails(trial, tried.question, variant)))
      continue;
    best = tried;
    index--;
  }
  return best.question;
}

function tablesReadBy({ sql }, tables) {
  return tables
    .filter(({ name }) => sql.includes(` ${name} AS `))
    .map((table) => {
      const isRead = (_, index) => index === 0 || new RegExp(`\\.${table.columns[index].name}\\b`).test(sql);
      const columns = table.columns.filter(isRead);
      const sortedColumn = table.options.tableIndexConfig.sortedColumn.filter((sorted) =>
        columns.some(({ name }) => name === sorted),
      );
      const options = { ...table.options, tableIndexConfig: { sortedColumn } };
      return { ...table, columns, options, rows: table.rows.map((row) => row.filter(isRead)) };
    });
}

async function fewestRows(world, question, variant) {
  let { tables } = world;
  for (const place of tables.keys()) {
    let loadCount = 0;
    for (let size = tables[place].rows.length >> 1; size > 0; size >>= 1) {
      for (let first = 0; first < tables[place].rows.length && loadCount++ < LOADS_MAX; ) {
        const fewer = tables.with(place, { ...tables[place], rows: tables[place].rows.toSpliced(first, size) });
        using trial = await Trial.open({ ...world, tables: fewer });
        if (await fails(trial, question, variant)) tables = fewer;
        else first += size;
      }
    }
  }
  return tables;
}
