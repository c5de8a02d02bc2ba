// Builds one workspace for `npm pack`. Bare names are not all external, as the decorator runtime must be inlined.
export default {
  cwd: process.cwd(),
  entry: "src/index.ts",
  platform: "neutral",
  dts: true,
  deps: { neverBundle: [/^node:/], onlyBundle: [] },
};
