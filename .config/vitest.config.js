// `--mode slow` runs only the tests that are too long for `npm test`.
const SLOW = "{core,plugins,conformance}/**/test/**/*.slow.test.ts";
const QUICK = ["{core,plugins,conformance}/**/test/**/!(*.slow).test.ts", ".config/test/*.test.ts"];

export default ({ mode }) => ({
  ssr: { resolve: { conditions: ["trunnion-source"] } },
  test: {
    include: mode === "slow" ? [SLOW] : QUICK,
    // The bundle runs outside the test runner's module loader, which slows calls between modules tenfold.
    server: { deps: { external: [/\/\.dist\//] } },
    // The default leaves a core idle, which on two cores doubles the wait.
    maxWorkers: "100%",
    testTimeout: 120_000,
  },
});
