// Moving values: between vectors by a selection, and between vectors and stored rows.
export * from "./selection";
export * from "./stored";
