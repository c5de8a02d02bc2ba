/** Of views A to D, in their labels and in the plots. */
export const VIEW_COLORS = ["#ffb454", "#5cc8ff", "#7be39a", "#ff8fb8"];

export const byId = <T extends HTMLElement = HTMLElement>(id: string): T => document.getElementById(id) as T;

/** Makes an element. Strings among its children stay text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Gives an element the colour of a view, as `--view`. */
export function tinted<T extends HTMLElement>(made: T, view: number): T {
  made.style.setProperty("--view", VIEW_COLORS[view]);
  return made;
}

const MOST_NOTICES = 4;

/** Shows a message until it is clicked or `seconds` have passed. */
export function notify(message: string, seconds = 12): void {
  const notices = byId("notices");
  const notice = element("p", { onclick: () => notice.remove() }, message);
  notices.replaceChildren(
    ...[...notices.children].filter((old) => old.textContent !== message).slice(1 - MOST_NOTICES),
    notice,
  );
  if (seconds < Infinity) setTimeout(() => notice.remove(), 1000 * seconds);
}
