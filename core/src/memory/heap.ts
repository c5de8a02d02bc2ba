import { LIMITS } from "../constants.js";
import { TrunnionError } from "../errors.js";
import { roundUp } from "./layout.js";

const PAGE_BYTES = 65_536;
const MOST_PAGES = LIMITS.memory / PAGE_BYTES;
const CACHE_LINE_BYTES = 64;
/** Address 0 stands for no block, and Binaryen makes better code for a memory whose first kilobyte is unused. */
const UNUSED_BYTES = 1024;

/** A four-lane load of the last three numbers of a block reads past its end. */
const OVERREAD_BYTES = 16;

interface Gap {
  address: number;
  size: number;
}

const blockSize = (bytes: number): number => roundUp(bytes + OVERREAD_BYTES, CACHE_LINE_BYTES);

/** A first-fit allocator of zeroed blocks in one WebAssembly memory. */
export class Heap {
  memory = new WebAssembly.Memory({ initial: 4, maximum: MOST_PAGES });
  shared = false;
  bytes = new Uint8Array(this.memory.buffer);
  words = new Int32Array(this.memory.buffer);
  /** In order of address. */
  private readonly gaps: Gap[] = [];
  private top = UNUSED_BYTES;
  /** Memory above this was never handed out: it is zero already, and untouched it takes no physical pages. */
  private used = 0;

  constructor(private readonly onNewBuffer: () => void) {}

  allocate(bytes: number): number {
    const size = blockSize(bytes);
    const address = this.takeGap(size) ?? this.takeTop(size);
    this.bytes.fill(0, address, Math.min(address + size, this.used));
    this.used = Math.max(this.used, address + size);
    return address;
  }

  free(address: number, bytes: number): void {
    const { gaps } = this;
    const gap = { address, size: blockSize(bytes) };
    let index = gaps.findIndex((other) => other.address > address);
    if (index < 0) index = gaps.length;
    if (gaps[index]?.address === address + gap.size) gap.size += gaps.splice(index, 1)[0].size;
    if (index > 0 && gaps[index - 1].address + gaps[index - 1].size === address) {
      const [before] = gaps.splice(--index, 1);
      gap.address = before.address;
      gap.size += before.size;
    }
    if (gap.address + gap.size === this.top) this.top = gap.address;
    else gaps.splice(index, 0, gap);
  }

  /** Moves everything, at the same addresses, into a new memory of at least `bytes`, which threads may share. */
  renew(bytes: number, shared: boolean): void {
    const contents = this.bytes.subarray(0, this.used);
    this.memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES), maximum: MOST_PAGES, shared });
    this.shared = shared;
    new Uint8Array(this.memory.buffer).set(contents);
    this.refreshViews();
  }

  private refreshViews(): void {
    this.bytes = new Uint8Array(this.memory.buffer);
    this.words = new Int32Array(this.memory.buffer);
    this.onNewBuffer();
  }

  private takeGap(size: number): number | undefined {
    const index = this.gaps.findIndex((gap) => gap.size >= size);
    if (index < 0) return undefined;
    const gap = this.gaps[index];
    gap.address += size;
    gap.size -= size;
    if (gap.size === 0) this.gaps.splice(index, 1);
    return gap.address - size;
  }

  private takeTop(size: number): number {
    const end = this.top + size;
    if (end > LIMITS.memory) throw new TrunnionError("limit", "", "the world needs more than its 2 GiB of memory");
    if (end > this.bytes.length) {
      const wanted = Math.min(Math.max(end, 2 * this.bytes.length), LIMITS.memory);
      this.memory.grow(Math.ceil((wanted - this.bytes.length) / PAGE_BYTES));
      this.refreshViews();
    }
    this.top = end;
    return end - size;
  }
}
