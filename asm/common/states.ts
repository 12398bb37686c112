// An aggregate's state is at an offset in its group's row. `groups` lists the u32 address of a row for each value.
import { get } from "./vector";

// @inline
export function stateOf(groups: usize, row: usize, offset: usize): usize {
  return <usize>get<u32>(groups, row) + offset;
}
