// The least or the greatest value. Dictionaries are sorted, so codes serve as well as values.
import { boundsOf, LONG_BOUNDS } from "../../columns/bounds.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { Selection } from "../../expressions/batch.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { Accumulator, AccumulatorKind, AccumulatorPlan, States } from "./accumulator.ts";
import { Presence, readStates } from "./state.ts";

export const min = extreme(true);
export const max = extreme(false);
/** Any value will do, and the least is the same however the rows were shared among threads. */
export const any = min;

function extreme(isLeast: boolean): AccumulatorKind {
  return {
    takesCodes: true,
    create: (plan) => (plan.inputs[0].kind === "bytes" ? ofBytes(plan, isLeast) : ofNumbers(plan, isLeast)),
  };
}

function ofNumbers(plan: AccumulatorPlan, isLeast: boolean): Accumulator {
  const [input] = plan.inputs;
  const width = VALUE_BYTES[input.kind];
  const isDouble = input.kind === "double";
  const nullable = plan.mayBeEmpty || input.nullable;
  // Only the last LONG at the unwanted end ranks as an empty state does, so any other input needs no flag.
  const end = isLeast ? "max" : "min";
  const presence = new Presence(plan, 8, input.kind === "integer" && boundsOf(input)[end] === LONG_BOUNDS[end]);
  const update = (states: States, [{ values, validity }]: readonly Vector[]) => {
    kernels.aggregate.keepExtremes(
      width,
      isDouble,
      isLeast,
      states.rows,
      states.offset,
      values,
      validity,
      states.rowCount,
    );
    presence.note(states, validity);
  };
  const finish = (states: States) => {
    const values = states.scratch.allocate(width * states.rowCount);
    const validity = nullable ? presence.read(states) || seenIn(states) : 0;
    kernels.aggregate.readExtremes(
      width,
      isDouble,
      isLeast,
      states.rows,
      states.offset,
      validity,
      states.rowCount,
      values,
    );
    return { values, validity };
  };
  return {
    stateBytes: 8 + presence.byteLength,
    isSelfContained: true,
    shape: () => ({ ...input, type: plan.type, nullable }),
    update,
    updateOne(state, [{ values, validity }], rowCount) {
      kernels.aggregate.keepExtremes(width, isDouble, isLeast, 0, state, values, validity, rowCount);
      presence.noteOne(state, validity, rowCount);
    },
    merge: (states, sources) => update(states, [finish({ ...states, rows: sources })]),
    finish,
  };
}

function seenIn({ rows, offset, rowCount, scratch }: States): Pointer {
  const validity = scratch.allocate(rowCount);
  kernels.aggregate.readSeen(rows, offset, rowCount, validity);
  return validity;
}

function ofBytes(plan: AccumulatorPlan, isLeast: boolean): Accumulator {
  const [input] = plan.inputs;
  const keep = ({ rows, offset, rowCount }: States, { values, validity }: Vector) =>
    kernels.aggregate.keepExtremeViews(isLeast, rows, offset, values, validity, rowCount);
  const finish = (states: States) => ({
    values: readStates(states, VALUE_BYTES.bytes),
    validity: readStates(states, 1, VALUE_BYTES.bytes),
  });
  return {
    stateBytes: VALUE_BYTES.bytes + 1,
    isSelfContained: input.lasting,
    shape: () => ({ type: plan.type, kind: "bytes", nullable: plan.mayBeEmpty || input.nullable, lasting: true }),
    update(states, [vector], lasting) {
      keep(states, vector);
      if (!input.lasting) copyWinners(states, vector, lasting);
    },
    merge: (states, sources) => keep(states, finish({ ...states, rows: sources })),
    finish,
  };
}

/** Only the values that lead at the end of a batch are copied, so rising input does not fill memory. */
function copyWinners({ rows, offset, rowCount, scratch }: States, { values }: Vector, lasting: Scratch): void {
  const listed = scratch.allocate(4 * rowCount);
  const winners = new Selection(
    listed,
    kernels.aggregate.listBorrowed(rows, offset, values, rowCount, listed),
    scratch,
  );
  if (winners.count === 0) return;
  const views = winners.pick(values, VALUE_BYTES.bytes);
  const room = lasting.allocate(kernels.rows.outsideBytes(views, winners.count));
  kernels.rows.writeOwnedViews(views, winners.pick(rows, 4), offset, winners.count, room);
}
