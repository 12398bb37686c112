// The scalar functions of this family.
export const functions = [];
