// An arena on the test's own thread, for calling kernels directly.
import { attachArena, createArena, enterArena } from "../../src/memory/arena.ts";
import { openBudget } from "../../src/memory/budget.ts";
import { Scratch } from "../../src/memory/scratch.ts";

const arena = attachArena(createArena());
// Taking the lower half puts every pointer above 2 GiB, where a careless one turns negative.
openBudget(arena.pages, Number.POSITIVE_INFINITY).allocate(2 ** 31);

export function testScratch() {
  enterArena(arena);
  return new Scratch(openBudget(arena.pages, Number.POSITIVE_INFINITY));
}
