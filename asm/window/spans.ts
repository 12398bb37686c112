// A frame is one to three spans of positions, in order. A span is a u32 start and a u32 end, which is exclusive.

export const SPAN_BYTES: usize = 8;

// @inline
export function startOf(span: usize): u32 {
  return load<u32>(span);
}

// @inline
export function endOf(span: usize): u32 {
  return load<u32>(span, 4);
}

// @inline
export function sizeOfFrame(frame: usize, frameBytes: usize): u32 {
  let size = endOf(frame) - startOf(frame);
  for (let span = frame + SPAN_BYTES; span < frame + frameBytes; span += SPAN_BYTES)
    size += endOf(span) - startOf(span);
  return size;
}

// @inline
export function frameHolds(frame: usize, frameBytes: usize, position: u32): bool {
  for (let span = frame; span < frame + frameBytes; span += SPAN_BYTES) {
    if (position >= startOf(span) && position < endOf(span)) return true;
  }
  return false;
}
