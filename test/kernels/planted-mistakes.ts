// Calls real kernels with wrong counts and pointers, and prints what became of each call.
import { buildKernels } from "../../src/kernels/build.ts";
import { attachArena, createArena, enterArena, kernels, pages } from "../../src/memory/arena.ts";
import { openBudget } from "../../src/memory/budget.ts";
import { Scratch } from "../../src/memory/scratch.ts";

await buildKernels();
enterArena(attachArena(createArena()));

const MISTAKES = {
  "filling an allocation and its slack": ({ value, target }) => kernels.rows.repeatValue(16, value, 100, target),
  "writing past the slack": ({ value, target }) => kernels.rows.repeatValue(16, value, 105, target),
  "writing before the start": ({ value, target }) => kernels.rows.repeatValue(16, value, 1, target - 16),
  "reading far before the start": ({ value, target }) => kernels.rows.repeatValue(16, value - 32, 1, target),
  "reading after a reset": ({ scratch, value }) => {
    scratch.reset();
    kernels.rows.repeatValue(16, value, 1, scratch.allocate(16));
  },
  "reading after the query has ended": ({ scratch, value }) => {
    pages.closeOwner(scratch.budget.owner);
    kernels.rows.repeatValue(16, value, 1, newScratch().allocate(16));
  },
  "following a pointer that was never written": ({ value, target }) => kernels.exchange.packViews(value, 1, target),
  "writing to a null pointer": ({ value }) => kernels.rows.repeatValue(16, value, 1, 0),
};

function newScratch() {
  return new Scratch(openBudget(pages, Number.POSITIVE_INFINITY));
}

function outcomeOf(mistake) {
  const scratch = newScratch();
  try {
    mistake({ scratch, value: scratch.allocate(16), target: scratch.allocate(1600) });
    return "allowed";
  } catch (error) {
    return /^A kernel (\w+)/.exec(error.message)?.[1] ?? error.message;
  }
}

const outcomes = Object.entries(MISTAKES).map(([name, mistake]) => [name, outcomeOf(mistake)]);
console.log(JSON.stringify(Object.fromEntries(outcomes)));
