export const STYLE = `
:root { color-scheme: light; --line: #e2e5ec; --faint: #667085; }
* { box-sizing: border-box; }
body { margin: 0; background: #f5f6f9; color: #1f2430; font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 1240px; margin: auto; padding: 32px 24px 64px; }
h1 { margin: 0; font-size: 30px; line-height: 1.2; overflow-wrap: anywhere; }
h2 { margin: 0; font-size: 17px; }
p { margin: 4px 0; }
.faint, figcaption { color: var(--faint); font-size: 13.5px; }
.brand { color: #e8590c; font-size: 13px; font-weight: 700; letter-spacing: 0.08em; text-transform: uppercase; }
section { margin-top: 16px; padding: 18px 20px; min-width: 0; background: white; border: 1px solid var(--line);
  border-radius: 10px; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(460px, 100%), 1fr)); gap: 0 16px; }
figure { margin: 12px 0 0; }
section svg { width: 100%; max-width: 760px; height: auto; overflow: visible; }
.wide svg { max-width: none; }
.note { margin-top: 10px; padding: 8px 14px; background: #fff8e6; border-left: 3px solid #efb118; border-radius: 4px; }
.scroll { overflow-x: auto; margin-top: 8px; }
table { width: 100%; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums; }
th, td { padding: 5px 10px; text-align: right; border-bottom: 1px solid var(--line); }
th { color: var(--faint); font-weight: 600; line-height: 1.25; vertical-align: bottom; }
td { white-space: nowrap; }
th:first-child, td:first-child, td.reason { text-align: left; }
td.reason { white-space: normal; }
tr.best { background: #f0f9f2; }
tr.failed { color: #b42318; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin-top: 6px; font-size: 13px; }
i { display: inline-block; width: 10px; height: 10px; margin-right: 7px; border-radius: 50%; }
pre { margin: 8px 0; padding: 12px; background: #f5f6f9; border-radius: 6px; font-size: 12.5px; white-space: pre-wrap;
  overflow-wrap: anywhere; }
summary { cursor: pointer; color: var(--faint); }
a { color: #4269d0; }
`;
