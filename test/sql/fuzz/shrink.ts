// Cuts a failing query and its tables down, and writes them as a case for a SQL file.
import { formatRow } from "../../../bench/answers/cells.ts";
import { QueryMaker } from "./queries.ts";
import { declarationsOf, Trial } from "./trial.ts";

/** Each try at fewer rows loads the tables again. */
const LOADS_MAX = 40;

export async function shrink(world, outcome) {
  const question = await shortestQuestion(world, outcome);
  const tables = await fewestRows({ ...world, tables: tablesReadBy(question, world.tables) }, question, outcome);
  const paragraphs = tables.map((table) => {
    const heading = `table ${table.name} (${declarationsOf(table)}) ${JSON.stringify(table.options)}`;
    return [heading, ...table.rows.map(formatRow)].join("\n");
  });
  const notes = [
    `-- Fails in the variant "${world.variant}", with ${JSON.stringify(outcome.options)}.`,
    ...(question.isSse ? ["-- sse"] : []),
    ...(question.duckDbSql === question.sql ? [] : [`-- duckdb: ${question.duckDbSql}`]),
  ];
  const earlier = question.earlier.map(({ sql }) => sql);
  return `${[...paragraphs, ...earlier, [...notes, question.sql].join("\n")].join("\n\n")}\n`;
}

/** Only a failure of the same sort counts. The earlier draws run first, since the fault may be in a plan that they left. */
async function fails(trial, question, { options, fault }) {
  const { rows } = await trial.reference(question);
  if (!rows) return false;
  for (const earlier of question.earlier) await trial.judge(earlier, [], options);
  const sortOf = (text) => text?.slice(0, 24).replace(/^\d.*/, "");
  return sortOf((await trial.judge(question, rows, options)).fault) === sortOf(fault);
}

async function shortestQuestion(world, outcome) {
  using trial = await Trial.open(world);
  const make = (cuts) => {
    const makers = Array.from(
      { length: outcome.draw + 1 },
      (_, draw) => new QueryMaker(world, outcome.seed, draw, cuts),
    );
    const earlier = makers.map((maker) => maker.question());
    return { question: { ...earlier.pop(), earlier }, parts: makers[0].parts, cuts };
  };
  let best = make(new Set());
  for (let index = 0; index < best.parts.length; index++) {
    const tried = make(new Set([...best.cuts, best.parts[index]]));
    if (tried.question.sql.length >= best.question.sql.length || !(await fails(trial, tried.question, outcome)))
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

async function fewestRows(world, question, outcome) {
  let { tables } = world;
  for (const place of tables.keys()) {
    let loadCount = 0;
    for (let size = tables[place].rows.length >> 1; size > 0; size >>= 1) {
      for (let first = 0; first < tables[place].rows.length && loadCount++ < LOADS_MAX; ) {
        const fewer = tables.with(place, { ...tables[place], rows: tables[place].rows.toSpliced(first, size) });
        using trial = await Trial.open({ ...world, tables: fewer });
        if (await fails(trial, question, outcome)) tables = fewer;
        else first += size;
      }
    }
  }
  return tables;
}
