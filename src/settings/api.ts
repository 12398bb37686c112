// Settings of the public Connect API.
import { integer } from "./define.ts";

export const apiSettings = {
  grpcPort: integer({
    summary: "The broker's port for gRPC clients of the Connect API; -1 opens none, and 0 picks a free one.",
    default: -1,
    min: -1,
    max: 65_535,
    config: "solera.broker.grpc.port",
  }),
};
