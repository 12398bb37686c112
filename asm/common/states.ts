// An aggregate's state, like any slot, is at an offset in a stored row. `groups` lists the u32 addresses of rows.
import { get } from "./vector";

// @inline
export function stateOf(groups: usize, row: usize, offset: usize): usize {
  return <usize>get<u32>(groups, row) + offset;
}
