// Accumulators whose state is more than one number.
export {
  addCoMomentParts,
  addCoMoments,
  addCoMomentsToOne,
  coMomentsToParts,
  finishCoMoments,
  mergeCoMoments,
} from "./co-moment";
export { collect, collectedBytes, finishCollections, mergeCollections } from "./collect";
export { addDecimals, mergeDecimals } from "./decimal-sums";
export {
  addSketchParts,
  addToSketches,
  estimateSketches,
  hashForSketch,
  mergeSketches,
  partBytesOfSketches,
  sketchesToParts,
} from "./hyper-log-log";
export { findLeaders, hasLeader } from "./leaders";
