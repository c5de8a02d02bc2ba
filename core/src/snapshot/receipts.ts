import type { Manifest } from "./manifest.js";

/** What a world keeps of a snapshot that it took, so that a rollback need not read or check the manifest again. */
export interface Receipt {
  /** Tells the snapshot from another that was later written over it. */
  readonly seal: bigint;
  readonly manifest: Manifest;
  /** The kernel's `turnover` at the time. */
  readonly turnover: number;
}

/** Each lasts as long as the user holds the snapshot. */
export class Receipts {
  /** The next snapshot shares its names, unless an entry has come or gone. */
  latest: Receipt | undefined;
  private readonly bySnapshot = new WeakMap<object, Receipt>();

  file(snapshot: Uint8Array, receipt: Receipt): void {
    this.latest = receipt;
    this.bySnapshot.set(snapshot, receipt);
  }

  find(snapshot: object, seal: bigint): Receipt | undefined {
    const receipt = this.bySnapshot.get(snapshot);
    return receipt?.seal === seal ? receipt : undefined;
  }
}
