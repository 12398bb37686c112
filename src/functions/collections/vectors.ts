// Distances between vectors, which are arrays of numbers.
import { SoleraError } from "../../errors/errors.ts";
import { type Description, type Functions, type ScalarFunction, scalar } from "../declare.ts";

type Coordinates = readonly (number | null)[];

const product = (left: number, right: number) => left * right;
const squaredGap = (left: number, right: number) => (left - right) ** 2;

export const vectors: Functions = {
  innerProduct: measure((left, right) => sumOver(left, right, product), {
    summary: "The sum of the products of the coordinates.",
    aliases: ["dotProduct"],
    example: ["innerProduct(ARRAY[1, 2], ARRAY[3, 4])", 11],
  }),
  l1Distance: measure((left, right) => sumOver(left, right, (from, to) => Math.abs(from - to)), {
    summary: "The sum of the distances along each axis.",
    example: ["l1Distance(ARRAY[0, 0], ARRAY[3, 4])", 7],
  }),
  l2Distance: measure((left, right) => Math.sqrt(sumOver(left, right, squaredGap)), {
    summary: "The straight-line distance.",
    example: ["l2Distance(ARRAY[0, 0], ARRAY[3, 4])", 5],
  }),
  euclideanDistance: measure((left, right) => sumOver(left, right, squaredGap), {
    summary: "The square of `l2Distance`, as in Pinot.",
    example: ["euclideanDistance(ARRAY[0, 0], ARRAY[3, 4])", 25],
  }),
  cosineDistance: scalar({
    summary: "One less the cosine of the angle between the vectors, or `otherwise` if either is zero.",
    parameters: { left: "DOUBLE ARRAY", right: "DOUBLE ARRAY", otherwise: "DOUBLE?" },
    defaults: { otherwise: Number.NaN },
    returns: "DOUBLE",
    example: ["cosineDistance(ARRAY[1, 0], ARRAY[0, 2])", 1],
    evaluate: (left: Coordinates, right: Coordinates, otherwise: number) => {
      const inner = sumOver(left, right, product);
      const norms = normOf(left) * normOf(right);
      return norms === 0 ? otherwise : 1 - inner / norms;
    },
  }),
  vectorNorm: scalar({
    summary: "The length of the vector.",
    parameters: { vector: "DOUBLE ARRAY" },
    returns: "DOUBLE",
    example: ["vectorNorm(ARRAY[3, 4])", 5],
    evaluate: normOf,
  }),
  vectorDims: scalar({
    summary: "How many coordinates the vector has.",
    parameters: { vector: "ARRAY" },
    example: ["vectorDims(ARRAY[3, 4])", 2],
    expand: ([vector], { apply }) => apply("arrayLength", vector),
  }),
};

function measure(
  evaluate: (left: Coordinates, right: Coordinates) => number,
  description: Description,
): ScalarFunction {
  return scalar({
    ...description,
    parameters: { left: "DOUBLE ARRAY", right: "DOUBLE ARRAY" },
    returns: "DOUBLE",
    evaluate,
  });
}

function normOf(vector: Coordinates): number {
  return Math.sqrt(sumOver(vector, vector, product));
}

function sumOver(left: Coordinates, right: Coordinates, term: (left: number, right: number) => number): number {
  if (left.length !== right.length) {
    throw new SoleraError("execution", `Vectors of ${left.length} and ${right.length} coordinates cannot be compared.`);
  }
  return left.reduce<number>((total, from, index) => {
    const to = right[index];
    if (from === null || to === null) throw new SoleraError("execution", "A vector cannot have a NULL coordinate.");
    return total + term(from, to);
  }, 0);
}
