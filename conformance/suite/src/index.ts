/**
 * The conformance suite: measures any plugin against the rules of its slot and against its own claims. It needs Node.
 * @module conformance
 */
export type { Kind } from "./check.js";
export { type CheckInfo, listChecks } from "./checks/index.js";
export { CLAIMS, type ClaimInfo } from "./claims.js";
export { type ConformSettings, conform, type Subject } from "./conform.js";
export { type CheckResult, type ConformanceReport, SUITE_VERSION } from "./report.js";
export type { CheckSettings } from "./run/settings.js";
export { describeFailure, type TestFunction, testConformance } from "./test-conformance.js";
