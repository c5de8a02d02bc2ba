import type { Editor } from "../editor.js";
import type { Playground } from "../playground.js";
import type { Stage } from "../stage/stage.js";

const ARROWS: Readonly<Record<string, string>> = {
  ArrowUp: "KeyW",
  ArrowLeft: "KeyA",
  ArrowDown: "KeyS",
  ArrowRight: "KeyD",
};

/** The page's own keys, and the held ones that a scene's controls are given. */
export function mountKeyboard(playground: Playground, editor: Editor, stage: Stage): void {
  const toggle = (): void => playground.pause(!playground.paused);
  const shortcuts: Readonly<Record<string, () => void>> = {
    KeyP: toggle,
    Period: () => playground.step(),
    Comma: () => playground.seek(playground.session.time, -1),
    Backspace: () => playground.restart(),
    Home: () => stage.camera.frame(playground.session.source, playground.run),
  };
  addEventListener("keydown", (event) => {
    const { code, target, ctrlKey, metaKey, altKey, repeat } = event;
    const isIn = (selector: string): boolean => target instanceof Element && target.matches(selector);
    if ((ctrlKey || metaKey) && event.key === "z" && editor.isActive && !isIn("input")) editor.undo();
    if (ctrlKey || metaKey || altKey || isIn("input, select") || ["Tab", "Enter"].includes(code)) return;
    if (shortcuts[code]) shortcuts[code]();
    else if (playground.session.source.controls && !/^F\d/.test(code)) playground.keys.add(ARROWS[code] ?? code);
    else if (code === "Space" && !isIn("button") && !repeat) toggle();
    else return;
    event.preventDefault();
  });
  // In the capture phase, as the panel keeps its keys to itself.
  addEventListener("keyup", ({ code }) => playground.keys.delete(ARROWS[code] ?? code), { capture: true });
  addEventListener("blur", () => playground.keys.clear());
}
