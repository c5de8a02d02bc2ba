import type { Choices } from "../../choices.js";

/** What the views are called. There are never more. */
export const LETTERS = ["a", "b", "c", "d"] as const;

/** The set-up that the fragment of the page's URL holds. */
export interface Address {
  readonly scene?: string;
  readonly views: readonly Choices[];
  /** The layers that are on, unless they are the usual ones. */
  readonly show?: readonly string[];
  readonly speed?: number;
  readonly paused?: boolean;
}

function readValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // A bare word, such as `pbd`.
    return text;
  }
}

/** Reads a fragment such as `#scene=pyramid&views=2&b.solver=xpbd&b.substeps=20`. */
export function readAddress(fragment: string): Address {
  const query = new URLSearchParams(fragment.replace(/^#/, ""));
  const views = LETTERS.map((letter) =>
    [...query].filter(([key]) => key.startsWith(`${letter}.`)).map(([key, text]) => [key.slice(2), readValue(text)]),
  );
  const count = Math.max(1, Number(query.get("views")) || 0, ...views.map((view, at) => (view.length ? at + 1 : 0)));
  return {
    scene: query.get("scene") ?? undefined,
    views: views.slice(0, count).map(Object.fromEntries),
    show: query.get("show")?.split(",").filter(Boolean),
    speed: Number(query.get("speed")) || undefined,
    paused: query.has("paused"),
  };
}

export function writeAddress({ scene, views, show, speed = 1, paused }: Address): string {
  const query = new URLSearchParams(scene === undefined ? {} : { scene });
  if (views.length > 1) query.set("views", String(views.length));
  for (const [index, choices] of views.entries()) {
    for (const [key, value] of Object.entries(choices)) {
      const isWord = typeof value === "string" && readValue(value) === value;
      query.set(`${LETTERS[index]}.${key}`, isWord ? value : JSON.stringify(value));
    }
  }
  if (show) query.set("show", show.join());
  if (speed !== 1) query.set("speed", String(speed));
  if (paused) query.set("paused", "1");
  return `#${query.toString().replaceAll("%2C", ",")}`;
}
