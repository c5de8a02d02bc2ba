import { parseHTML } from "linkedom";
import type { Comparison, Run } from "../comparison.js";
import { Charts, MOST_LINES } from "./charts.js";
import { toCsv } from "./csv.js";
import { toTable } from "./table.js";

type Child = Node | string | false | undefined | readonly Child[];

/** A page of one comparison. It is built as a tree, so that whatever a user named stays text. */
export class Page {
  private readonly document: Document = parseHTML("<html></html>").document;
  private readonly charts: Charts;

  constructor(
    private readonly comparison: Comparison,
    private readonly command: string | undefined,
  ) {
    this.charts = new Charts(comparison);
  }

  main(): HTMLElement {
    const { name, description, runs, recipe, errorAgainst, notes } = this.comparison;
    const judged = errorAgainst ? ` Errors are against ${errorAgainst}.` : "";
    return this.element("main", [
      this.element("p.brand", "Trunnion comparison"),
      this.element("h1", name),
      this.element("p", description),
      this.element("p.faint", `${runs.length} ${runs.length > 1 ? "runs" : "run"} of ${recipe.seconds} s.${judged}`),
      notes.map((note) => this.element("p.note", note)),
      this.element("div.pair", this.tradeOffs()),
      this.section(
        "Runs",
        "★ marks a best trade-off. Each figure is the peak of its run, unless its metric says otherwise.",
        this.table(),
      ),
      this.overTime(),
      this.stages(),
      this.recipe(),
    ]);
  }

  /** `kind` is a tag, with a class after a dot. */
  private element(kind: string, children: Child = [], attributes: Record<string, string> = {}): HTMLElement {
    const [tag, className] = kind.split(".");
    const element = this.document.createElement(tag);
    for (const [name, value] of Object.entries({ ...(className && { class: className }), ...attributes })) {
      element.setAttribute(name, value);
    }
    element.append(...(([children] as unknown[]).flat(Infinity).filter(Boolean) as (Node | string)[]));
    return element;
  }

  private section(title: string, caption: string, children: Child): HTMLElement {
    return this.element("section", [this.element("h2", title), this.element("p.faint", caption), children]);
  }

  private swatch(colour: string): HTMLElement {
    return this.element("i", [], { style: `background: ${colour}` });
  }

  private legend(colours: ReadonlyMap<string, string> = this.charts.colours): HTMLElement {
    const entries = [...colours].slice(0, MOST_LINES);
    return this.element(
      "div.legend",
      entries.map(([label, colour]) => this.element("span", [this.swatch(colour), label])),
    );
  }

  private tradeOffs(): Child {
    const [cost, convergence] = [this.charts.errorAgainstCost(), this.charts.convergence()];
    const ringed = "Lower and to the left is better. No run beats a ringed one in both.";
    const fitted = "Each line is error ∝ hᵖ, with the order p fitted to the three finest runs.";
    return [
      cost && this.section("Error against cost", ringed, [this.legend(), this.element("figure", cost)]),
      convergence && this.section("Convergence", fitted, this.element("figure", convergence)),
    ];
  }

  private table(): HTMLElement {
    const [head, ...rows] = toTable(this.comparison);
    const rowOf = (run: Run, [first, ...rest]: string[]): HTMLElement => {
      const cells = run.reason === null ? rest : rest.slice(0, head.indexOf("status"));
      return this.element(run.reason !== null ? "tr.failed" : run.best ? "tr.best" : "tr", [
        this.element("td", [this.swatch(this.charts.colourOf(run)), first]),
        cells.map((cell) => this.element("td", cell)),
        run.reason !== null && this.element("td.reason", run.reason, { colspan: String(rest.length - cells.length) }),
      ]);
    };
    const heading = this.element(
      "tr",
      head.map((title) => this.element("th", title)),
    );
    const body = this.comparison.runs.map((run, index) => rowOf(run, rows[index]));
    return this.element(
      "div.scroll",
      this.element("table", [this.element("thead", heading), this.element("tbody", body)]),
    );
  }

  private overTime(): Child {
    const { metrics, runs } = this.comparison;
    const figures = metrics.flatMap((metric) => {
      const chart = this.charts.overTime(metric);
      return chart ? this.element("figure", [chart, this.element("figcaption", metric.description)]) : [];
    });
    const caption = `${runs.length > MOST_LINES ? `The first ${MOST_LINES} runs. ` : ""}Point at a line for its run.`;
    return figures.length > 0 && this.section("Over time", caption, [this.legend(), this.element("div.pair", figures)]);
  }

  private stages(): Child {
    const [chart, colours] = this.charts.stages() ?? [];
    const caption =
      "Each step counts at the quickest of the times that it was taken. The solver includes the integrator.";
    return chart && this.section("Time per stage", caption, [this.legend(colours), this.element("figure.wide", chart)]);
  }

  private download(file: string, type: string, text: string): HTMLElement {
    return this.element("a", file, {
      download: file,
      href: `data:${type};base64,${Buffer.from(text).toString("base64")}`,
    });
  }

  private recipe(): HTMLElement {
    const { version, recipe, modules, runs } = this.comparison;
    const json = (value: unknown): string =>
      JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? Array.from(part as Float64Array) : part));
    const machines = runs.flatMap(({ machine }) =>
      machine ? `Node ${machine.node} on ${machine.cores} cores of ${machine.cpu}` : [],
    );
    const { scene, ...rest } = recipe;
    const lines = Object.entries(rest).map(([key, value]) => `  ${key}: ${json(value)},\n`);
    const call = `await compare({\n  ${typeof scene === "string" ? `scene: ${json(scene)}` : "scene"},\n${lines.join("")}});`;
    const loaded = Object.entries(modules).map(([key, digest]) => `${key} (${digest})`);
    const configs = runs.map(({ label, hash, config }) => `${label}\nhash ${hash ?? "none"}\n${json(config)}`);
    return this.section("To repeat it", `Trunnion ${version}. ${[...new Set(machines)].join("; ")}`, [
      this.command && this.element("pre", this.command),
      this.element("pre", `import { compare } from "trunnion/lab";\n${call}`),
      loaded.length > 0 && this.element("p", `Outside code, with the SHA-256 of its file: ${loaded.join(", ")}.`),
      this.element("div.legend", [
        typeof scene !== "string" && this.download("scene.json", "application/json", json(scene)),
        this.download("runs.csv", "text/csv", toCsv(this.comparison)),
      ]),
      this.element("details", [
        this.element("summary", "The config and hash of each run"),
        this.element("pre", configs.join("\n\n")),
      ]),
    ]);
  }

  /** Escaped as the text of any other element, which the serializer does not do for a `title`. */
  title(): string {
    return this.element("span", `${this.comparison.name} · Trunnion comparison`).innerHTML;
  }
}
