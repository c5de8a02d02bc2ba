export default {
  ssr: { resolve: { conditions: ["trunnion-source"] } },
  test: {
    include: ["{core,plugins,conformance}/**/test/**/*.test.ts", ".config/test/*.test.ts"],
    // The bundle runs outside the test runner's module loader, which slows calls between modules tenfold.
    server: { deps: { external: [/\/\.dist\//] } },
    testTimeout: 120_000,
  },
};
