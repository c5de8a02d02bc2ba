import type { Comparison } from "../comparison.js";
import { STYLE } from "./style.js";

/** Nothing in the page runs or loads. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

/**
 * A comparison as one HTML page, which holds no script and loads nothing.
 * @param command The command line that made it, to show with the rest of what repeats it.
 */
export async function toHtml(comparison: Comparison, command?: string): Promise<string> {
  // The plotting library takes longer to load than most runs take.
  const { Page } = await import("./page.js");
  const page = new Page(comparison, command);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${page.title()}</title>
<style>${STYLE}</style>
</head>
<body>${page.main().outerHTML}</body>
</html>
`;
}
