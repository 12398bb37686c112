// Ways to run a query that must all give the same answer, as query options.

export const variants = {
  standard: {},
  "tiny batches": { batchRows: 3 },
  "one thread": { maxExecutionThreads: 1 },
  unoptimized: { useOptimizer: false },
};
