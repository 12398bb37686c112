// A column of a mapped segment. Each part of it is checked when it is first used.
import { contains } from "../columns/bounds.ts";
import { BYTES, type DataType } from "../columns/types.ts";
import type { Shape } from "../columns/vector.ts";
import { hasInnerLayout } from "../columns/well-formed.ts";
import { bytesOf, type ColumnLayout, damaged, type Region, verified } from "./container.ts";
import { BLOCK_ROWS, type Blocks, type Encoding, type StoredColumn } from "./format.ts";
import { entryAt, fitsShape, isSoundBlock, isSoundDictionary, type Overview, overviewOf } from "./soundness.ts";
import { isVerified, markVerified } from "./verified-regions.ts";

/** The rows of a file that `isSealed` are as the writer left them if they pass their checksums. Others are each checked. */
type Source = Readonly<{ path: string; file: Buffer; key: number; isSealed: boolean }>;

/** `subject` names the blocks in errors. With `numberCount`, their integers number that many things. */
type Description = Readonly<{ subject: string; directory: Region; rowCount: number; numberCount?: number }>;

const NO_DICTIONARY = new Uint8Array();

class MappedBlocks implements Blocks {
  protected blocks: (Uint8Array | undefined)[] = [];
  /** The type of the values, if these are bytes blocks. */
  protected listed: DataType | undefined;
  private opened?: Readonly<{ bytes: Buffer; overview: Overview }>;

  constructor(
    protected readonly source: Source,
    private readonly description: Description,
  ) {}

  directory(): Uint8Array {
    return this.open().bytes;
  }

  block(index: number): Uint8Array {
    return this.blocks[index] ?? this.verifyBlock(index);
  }

  protected open(): Readonly<{ bytes: Buffer; overview: Overview }> {
    if (this.opened) return this.opened;
    const { directory, rowCount, numberCount } = this.description;
    const bytes = this.read(directory, "the directory");
    const overview = overviewOf(bytes, rowCount, this.listed !== undefined);
    const allowed = numberCount === undefined ? undefined : { min: 0n, max: BigInt(numberCount - 1) };
    if (!overview || (allowed && overview.range && !contains(allowed, overview.range))) this.refuse("the directory");
    this.blocks = new Array(Math.ceil(rowCount / BLOCK_ROWS));
    this.opened = { bytes, overview };
    return this.opened;
  }

  protected read(region: Region, part: string): Buffer {
    const { path, file, key, isSealed } = this.source;
    if (isSealed && isVerified(key + region.offset)) return bytesOf(file, region);
    const bytes = verified(path, file, region, `${part} of ${this.description.subject}`);
    // An empty region has the offset of the next one.
    if (bytes.length > 0) markVerified(key + region.offset);
    return bytes;
  }

  protected refuse(part: string, problem = "is malformed"): never {
    throw damaged(this.source.path, `${part} of ${this.description.subject} ${problem}`);
  }

  private verifyBlock(index: number): Uint8Array {
    const entry = entryAt(this.open().bytes, index, this.description.rowCount);
    const block = this.read(entry, `block ${index}`);
    if (!this.source.isSealed && !isSoundBlock(block, entry, this.listed)) this.refuse(`block ${index}`);
    this.blocks[index] = block;
    return block;
  }
}

export class MappedColumn extends MappedBlocks implements StoredColumn {
  readonly encoding: Encoding;
  readonly indexes: StoredColumn["indexes"];
  /** As far as it matters to the layout of values. */
  private type: DataType = BYTES;
  private dictionaryBytes?: Uint8Array;
  private bloomBytes?: Uint8Array;

  constructor(
    source: Source,
    private readonly layout: ColumnLayout,
    rowCount: number,
  ) {
    const { name, encoding, directory, order, bloom } = layout;
    const numberCount = encoding.kind === "dictionary" ? encoding.count : undefined;
    super(source, { subject: `column ${name}`, directory, rowCount, numberCount });
    this.encoding = encoding;
    if (encoding.kind === "bytes") this.listed = BYTES;
    const index = { subject: `the index of column ${name}`, rowCount: order?.rows ? order.count : rowCount };
    this.indexes = {
      order: order && {
        count: order.count,
        keys: new MappedBlocks(source, { ...index, directory: order.keys }),
        rows: order.rows && new MappedBlocks(source, { ...index, directory: order.rows, numberCount: rowCount }),
      },
      bloom: bloom && (() => this.bloomAt(bloom)),
    };
  }

  heldTo(shape: Shape | undefined): this {
    if (!shape) return this;
    if (!fitsShape(this.encoding, this.open().overview, shape))
      this.refuse("the content", "is not what the catalog lists");
    if (!this.source.isSealed && this.type === BYTES && hasInnerLayout(shape.type)) {
      // What has been read so far was only checked as plain bytes.
      this.type = shape.type;
      this.listed &&= shape.type;
      this.blocks.fill(undefined);
      this.dictionaryBytes = undefined;
    }
    return this;
  }

  dictionary(): Uint8Array {
    const { encoding, layout } = this;
    if (encoding.kind !== "dictionary" || !layout.dictionary) return NO_DICTIONARY;
    if (this.dictionaryBytes) return this.dictionaryBytes;
    const bytes = this.read(layout.dictionary, "the dictionary");
    if (!this.source.isSealed && !isSoundDictionary(bytes, encoding.count, this.type)) this.refuse("the dictionary");
    this.dictionaryBytes = bytes;
    return bytes;
  }

  private bloomAt(region: Region): Uint8Array {
    this.bloomBytes ??= this.read(region, "the Bloom filter");
    return this.bloomBytes;
  }
}
