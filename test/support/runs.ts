// What the fault run and the soak share.

/** `choices` has pairs of a choice and its whole-number weight. */
export function anyByWeight(random, choices) {
  const all = [...choices].flatMap(([choice, weight]) => Array(weight).fill(choice));
  return all[random.below(all.length)];
}

/** Rejects on a signal to stop, so that the caller still ends the processes that it has started. */
export function unlessInterrupted(work) {
  const interrupted = new Promise((_, reject) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => reject(new Error("Interrupted.")));
  });
  return Promise.race([work, interrupted]);
}
