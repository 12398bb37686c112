// The functions of a row's place in its partition, which have no frame.
import { kernels } from "../../memory/arena.ts";
import type { Method } from "./method.ts";

export const ranks: Method = {
  reader({ call: { name, count }, stretch }) {
    const partitions = [stretch.partitions.numbers, stretch.partitions.starts] as const;
    const peers = [stretch.peers.numbers, stretch.peers.starts] as const;
    return ({ first, rowCount, scratch }) => {
      const values = scratch.allocate(8 * rowCount);
      const rows = [first, rowCount, values] as const;
      if (name === "rowNumber") kernels.window.rowNumber(...partitions, ...rows);
      else if (name === "rank") kernels.window.rank(...partitions, ...peers, ...rows);
      else if (name === "denseRank") kernels.window.denseRank(...partitions, stretch.peers.numbers, ...rows);
      else if (name === "ntile") kernels.window.ntile(count, ...partitions, ...rows);
      else kernels.window.relativeRank(name === "cumeDist", ...partitions, ...peers, ...rows);
      return { values, validity: 0 };
    };
  },
};
