/** What a terminal would obey and not show: escape sequences, line breaks and changes of writing direction. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** One line that shows as it reads. The escapes are JSON's, so JSON stays JSON. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Writes one line to standard output. */
export function printLine(text = ""): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Writes one line to standard error. */
export function printNotice(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Writes the one document that `--json` asks for. */
export function printJson(document: unknown): void {
  printLine(JSON.stringify(document));
}
