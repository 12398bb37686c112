// Random choices that can be undone one at a time, which is how a failing query is made shorter.
import { Random } from "../../../bench/workloads/generate.ts";
import { any } from "./tables.ts";

export class Choices {
  /** The parts that were made, outermost first. */
  parts = [];

  /** `cuts` are the parts to leave out, or to make as plain as they can be. Another `draw` changes only constants. */
  constructor(seed, draw, cuts = new Set()) {
    this.draw = draw;
    this.random = new Random(seed);
    this.cuts = cuts;
  }

  any(choices) {
    return any(this.random, choices);
  }

  /** The stream for one constant. Some never change, as in an application, which lets a kept plan serve. */
  constantStream() {
    const name = this.random.below(2 ** 32);
    return new Random(`${name} ${name & 1 ? this.draw : 0}`);
  }

  constant(choices) {
    return any(this.constantStream(), choices);
  }

  /** The first forms are the likeliest, and at depth zero only the first is used. */
  form(depth, ...forms) {
    const index = depth <= 0 ? 0 : Math.floor(this.random.fraction() ** 1.3 * forms.length);
    return this.part(index > 0, forms[index], forms[0]);
  }

  sometimes(share, make, otherwise = () => "") {
    return this.part(this.random.fraction() < share, make, otherwise);
  }

  /** A part has a stream of its own, so that cutting it changes no other. */
  part(isWanted, make, makePlain) {
    const outer = this.random;
    const name = String(outer.below(2 ** 32));
    const isMade = isWanted && !this.cuts.has(name);
    if (isMade) this.parts.push(name);
    this.random = new Random(name);
    const made = isMade ? make() : makePlain();
    this.random = outer;
    return made;
  }
}
