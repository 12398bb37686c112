// Accumulators whose state is more than one number.
export { addCoMoments, addCoMomentsToOne, finishCoMoments, mergeCoMoments } from "./co-moment";
export { collect, collectedBytes, finishCollections, mergeCollections } from "./collect";
export { addDecimals, mergeDecimals } from "./decimal-sums";
export { addToSketches, estimateSketches, hashForSketch, mergeSketches } from "./hyper-log-log";
export { findLeaders, hasLeader } from "./leaders";
