/**
 * Ropes and hair.
 * @module strand
 */
export {};
