/** `failed` means that a check failed or the simulation diverged. */
export const ExitStatus = { done: 0, failed: 1, badInput: 2 } as const;
