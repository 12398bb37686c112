// LIKE, on tables that `src/functions/text/like.ts` compiles.
import { isValid, put } from "../common/vector";
import { bytesOf, lengthOf, viewAt } from "../common/view";
import { NOT_FOUND } from "./search";
import { codePointAt, widthOf } from "./units";

const ANY_RUN: u32 = 0xffffffff;
const ANY_CHARACTER: u32 = 0xfffffffe;
const TOKEN_BYTES: usize = 16;

// A piece is a word with its length, then pairs of words: eight of its bytes, and the bits to ignore in them.

// @inline
function pieceLength(piece: usize): usize {
  return load<u32>(piece);
}

// @inline
function nextPiece(piece: usize): usize {
  return piece + 8 + ((pieceLength(piece) + 7) >> 3) * 16;
}

/** The address of a piece's byte. The bits to ignore in it are 8 bytes on. */
// @inline
function byteOfPiece(piece: usize, index: usize): usize {
  return piece + 8 + index + (index & ~7);
}

// @inline
function isPieceAt(place: usize, piece: usize, length: usize): bool {
  for (let offset: usize = 0; offset < length; offset += 8) {
    const pair = piece + 8 + 2 * offset;
    if ((load<u64>(place + offset) | load<u64>(pair, 8)) !== load<u64>(pair)) return false;
  }
  return true;
}

/**
 * For a pattern whose letters are all ASCII, where `_` is one byte. The first piece must begin the text and the last must
 * end it. Each of the others is taken where it first occurs, which leaves the most room for the rest.
 *
 * It works a piece at a time over the rows that still match, so a piece's probes stay in registers. `work` has room
 * for a row number and two addresses for each row.
 */
export function likePieces(
  rowCount: usize,
  result: usize,
  texts: usize,
  first: usize,
  pieceCount: usize,
  work: usize,
): void {
  let last = first;
  for (let index: usize = 1; index < pieceCount; index++) last = nextPiece(last);
  const firstLength = pieceLength(first);
  const lastLength = pieceCount > 1 ? pieceLength(last) : 0;
  let workEnd = work;
  for (let row: usize = 0; row < rowCount; row++) {
    const length = <usize>lengthOf(viewAt(texts, row));
    const start = bytesOf(viewAt(texts, row));
    const end = start + length - lastLength;
    const fits = pieceCount > 1 ? length >= firstLength + lastLength : length === firstLength;
    const matches = fits && isPieceAt(start, first, firstLength) && isPieceAt(end, last, lastLength);
    putCandidate(workEnd, row, start + firstLength, end);
    workEnd += CANDIDATE_BYTES * usize(matches);
  }
  for (let piece = nextPiece(first); piece < last; piece = nextPiece(piece))
    workEnd = keepWithPiece(work, workEnd, piece);
  memory.fill(result, 0, rowCount);
  for (let candidate = work; candidate < workEnd; candidate += CANDIDATE_BYTES)
    put<bool>(result, load<u32>(candidate), true);
}

const CANDIDATE_BYTES: usize = 12;

/** A row that matches so far, and the part of its text that is left. */
// @inline
function putCandidate(candidate: usize, row: usize, start: usize, end: usize): void {
  store<usize>(candidate, row);
  store<usize>(candidate, start, 4);
  store<usize>(candidate, end, 8);
}

/** Keeps the candidates that hold `piece`, moved past it. Tries 32 places at once by three of its bytes. */
function keepWithPiece(work: usize, workEnd: usize, piece: usize): usize {
  const length = pieceLength(piece);
  const middle = length >> 1;
  const firstByte = v128.load8_splat(byteOfPiece(piece, 0));
  const firstIgnored = v128.load8_splat(byteOfPiece(piece, 0), 8);
  const middleByte = v128.load8_splat(byteOfPiece(piece, middle));
  const middleIgnored = v128.load8_splat(byteOfPiece(piece, middle), 8);
  const lastByte = v128.load8_splat(byteOfPiece(piece, length - 1));
  const lastIgnored = v128.load8_splat(byteOfPiece(piece, length - 1), 8);
  let kept = work;
  for (let candidate = work; candidate < workEnd; candidate += CANDIDATE_BYTES) {
    const start = load<usize>(candidate, 4);
    const end = load<usize>(candidate, 8);
    if (end - start < length) continue;
    const lastPlace = end - length;
    let found = NOT_FOUND;
    for (let block = start; block <= lastPlace && found === NOT_FOUND; block += 32) {
      const low = v128.and(
        v128.and(hitsAt(block, firstByte, firstIgnored), hitsAt(block + middle, middleByte, middleIgnored)),
        hitsAt(block + length - 1, lastByte, lastIgnored),
      );
      const high = v128.and(
        v128.and(hitsAt(block + 16, firstByte, firstIgnored), hitsAt(block + 16 + middle, middleByte, middleIgnored)),
        hitsAt(block + 15 + length, lastByte, lastIgnored),
      );
      if (v128.any_true(v128.or(low, high)))
        found = firstMatch(block, i8x16.bitmask(low) | (i8x16.bitmask(high) << 16), lastPlace, piece);
    }
    if (found === NOT_FOUND) continue;
    putCandidate(kept, load<usize>(candidate), found + length, end);
    kept += CANDIDATE_BYTES;
  }
  return kept;
}

// @inline
function hitsAt(block: usize, byte: v128, ignored: v128): v128 {
  return i8x16.eq(v128.or(v128.load(block), ignored), byte);
}

// @inline
function firstMatch(block: usize, hits: i32, lastPlace: usize, piece: usize): usize {
  for (let places = hits; places !== 0; places &= places - 1) {
    const place = block + <usize>ctz(places);
    if (place <= lastPlace && isPieceAt(place, piece, pieceLength(piece))) return place;
  }
  return NOT_FOUND;
}

/** For any pattern, and the rows that are `marked`. Each token is a wildcard, or the four code points that match it. */
export function likeCharacters(
  rowCount: usize,
  result: usize,
  texts: usize,
  marked: usize,
  tokens: usize,
  tokenCount: usize,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    if (!isValid(marked, row)) continue;
    const start = bytesOf(viewAt(texts, row));
    const end = start + lengthOf(viewAt(texts, row));
    put<bool>(result, row, matchesTokens(start, end, tokens, tokens + tokenCount * TOKEN_BYTES));
  }
}

/** On a mismatch only the last `%` takes one more character, so the work is at most text times pattern. */
function matchesTokens(start: usize, end: usize, tokens: usize, tokensEnd: usize): bool {
  let place = start;
  let token = tokens;
  let retryToken: usize = 0;
  let retryPlace: usize = 0;
  while (place < end) {
    if (token < tokensEnd && load<u32>(token) === ANY_RUN) {
      token += TOKEN_BYTES;
      if (token === tokensEnd) return true;
      retryToken = token;
      retryPlace = place;
    }
    const width = widthOf(load<u8>(place));
    if (token < tokensEnd && accepts(token, place, width)) {
      token += TOKEN_BYTES;
      place += width;
    } else {
      if (retryToken === 0) return false;
      retryPlace += widthOf(load<u8>(retryPlace));
      place = retryPlace;
      token = retryToken;
    }
  }
  return token === tokensEnd || (token + TOKEN_BYTES === tokensEnd && load<u32>(token) === ANY_RUN);
}

// @inline
function accepts(token: usize, place: usize, width: usize): bool {
  const codePoint = codePointAt(place, width);
  return load<u32>(token) === ANY_CHARACTER || v128.any_true(i32x4.eq(v128.load(token), i32x4.splat(codePoint)));
}
