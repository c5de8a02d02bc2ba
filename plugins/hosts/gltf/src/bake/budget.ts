import { TrunnionError } from "@trunnion/core";

/** Counts the bytes that a bake has gathered, so that one that is too long stops before it fills the memory. */
export class Budget {
  private spent = 0;

  constructor(private readonly most: number) {}

  spend(bytes: number): void {
    this.spent += bytes;
    if (this.spent <= this.most) return;
    throw new TrunnionError("limit", "", `the animation needs more than ${this.most} bytes; record fewer frames`);
  }
}
