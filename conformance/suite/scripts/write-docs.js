// Writes the tables at the end of docs/conformance.md and, unless given `--rules`, docs/conformance-results.md.
import { readFileSync, writeFileSync } from "node:fs";
import { CLAIMS, conform, describeFailure, listChecks } from "../../../.dist/conformance.js";

const page = (name) => new URL(`../../../docs/${name}.md`, import.meta.url);
const line = (cells) => `| ${cells.join(" | ")} |`;
const table = (head, rows) => [line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n");
const code = (text) => `\`${text}\``;
const checks = listChecks();

const GROUPS = {
  plugin: "Every plugin",
  integrator: "Integrators",
  "broad-phase": "Broad phases",
  "narrow-phase": "Narrow phases",
  solver: "Solvers",
  query: "Queries",
  system: "Systems",
};

function figure(value) {
  const rounded = Number(value.toPrecision(2));
  return rounded !== 0 && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

function rules() {
  const claims = CLAIMS.map(({ name, slot, range, meaning }) => [
    code(name),
    slot,
    range ? range.map((end) => end.toLocaleString("en")).join(" to ") : "boolean",
    meaning,
  ]);
  const groups = Object.entries(GROUPS).map(([prefix, title]) => {
    const rows = checks
      .filter(({ id }) => id.startsWith(`${prefix}/`))
      .map(({ id, rule, claim, measures, limit }) => [
        code(id),
        claim ? `${rule} Claim: ${code(claim)}.` : rule,
        measures,
        figure(limit),
      ]);
    return `### ${title}\n\n${table(["check", "rule", "figure", "limit"], rows)}`;
  });
  return [table(["claim", "slot", "value", "meaning"], claims), "## The checks", ...groups].join("\n\n");
}

function cell(result) {
  if (!result || result.status === "skipped") return "";
  const text = result.measured === null ? "no figure" : figure(result.measured);
  return result.status === "failed" ? `**fails: ${text}**` : text;
}

function results({ version, seed, passed, failed, skipped, results }) {
  const slots = [...new Set(results.map(({ slot }) => slot))];
  const sections = slots.map((slot) => {
    const own = results.filter((result) => result.slot === slot);
    const plugins = [...new Set(own.map(({ plugin }) => plugin))];
    const rows = checks
      .filter(({ kinds }) => kinds.includes(slot))
      .map(({ id, limit }) => [
        code(id),
        figure(limit),
        ...plugins.map((name) => cell(own.find(({ plugin, check }) => plugin === name && check === id))),
      ]);
    const title = GROUPS[slot.replace("Phase", "-phase")];
    return `## ${title}\n\n${table(["check", "limit", ...plugins.map(code)], rows)}`;
  });
  const summary = `What [the suite](conformance.md) measures for each built-in plugin at its default options. A figure passes if it is no
greater than the limit, and an empty cell is a claim that the plugin does not make. No figure is a time, so none depends
on the hardware.

\`npm run docs:conformance\` writes this page. Suite ${version}, seed ${seed}: ${passed} passed, ${failed} failed, ${skipped} not claimed.`;
  return ["# Conformance results", summary, ...sections].join("\n\n");
}

const MARK = "<!-- npm run docs:conformance writes the rest of this page. -->";
const [written] = readFileSync(page("conformance"), "utf8").split(MARK);
writeFileSync(page("conformance"), `${written}${MARK}\n\n${rules()}\n`);
if (!process.argv.includes("--rules")) {
  const onResult = (result) => result.status === "failed" && console.error(describeFailure(result).join("\n"));
  const report = await conform(undefined, { timeLimit: 300, onResult });
  writeFileSync(page("conformance-results"), `${results(report)}\n`);
  process.exitCode = report.failed > 0 ? 1 : 0;
}
