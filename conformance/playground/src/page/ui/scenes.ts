import { type Scene, TrunnionError } from "@trunnion/core";
import { checkSceneFileSize, parseSceneFile } from "@trunnion/scenes";
import { sourceOfFile } from "../model/catalog.js";
import { messageOf } from "../model/run.js";
import type { Playground } from "../playground.js";
import { byId, element, notify } from "./dom.js";

const isGltf = ({ name }: File): boolean => /\.(gltf|glb)$/i.test(name);

async function bytesOf(file: File): Promise<Uint8Array> {
  checkSceneFileSize(file.size, "");
  return new Uint8Array(await file.arrayBuffer());
}

async function readGltf(file: File, others: readonly File[]): Promise<Scene> {
  const { parseGltf } = await import("@trunnion/gltf");
  const readBuffer = (path: string): Promise<Uint8Array> => {
    const buffer = others.find(({ name }) => name === path.split("/").at(-1));
    if (!buffer) throw new TrunnionError("invalid-file", "", "must be dropped together with the glTF file");
    return bytesOf(buffer);
  };
  const { scene, warnings } = await parseGltf(await bytesOf(file), { readBuffer });
  const more = warnings.length > 1 ? ` (and ${warnings.length - 1} more warnings)` : "";
  if (warnings.length > 0) notify(`${file.name}: ${warnings[0].message}${more}`);
  return scene;
}

/** Opens the scene among some files. The others may be the buffers of a glTF file. */
async function openFiles(playground: Playground, files: readonly File[]): Promise<void> {
  const file = files.find(isGltf) ?? files.find(({ name }) => /\.json[c5]?$/i.test(name)) ?? files[0];
  if (!file) return;
  try {
    const scene = isGltf(file) ? await readGltf(file, files) : await parseSceneFile(await bytesOf(file), "");
    playground.open(sourceOfFile(file.name, scene));
  } catch (error) {
    notify(`${file.name}: ${messageOf(error)}`);
  }
}

/** The choice of a scene: from the list, from the file dialog, or by a drop anywhere on the page. */
export function mountScenes(playground: Playground): void {
  const [list, input] = [byId<HTMLSelectElement>("scene"), byId<HTMLInputElement>("file")];
  playground.on("scene", () => {
    const { name, description } = playground.session.source;
    list.replaceChildren(...playground.sources.map((source) => element("option", {}, source.name)));
    Object.assign(byId("description"), { textContent: description, title: description });
    document.title = `${name} · Trunnion playground`;
  });
  playground.on("setup", () => {
    list.selectedIndex = playground.sources.indexOf(playground.session.source);
  });
  list.onchange = () => {
    playground.open(playground.sources[list.selectedIndex]);
    // A scene's keys would otherwise pick from the list.
    if (playground.session.source.controls) list.blur();
  };
  byId("open").onclick = () => input.click();
  input.onchange = async () => {
    await openFiles(playground, [...(input.files ?? [])]);
    input.value = "";
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") openFiles(playground, [...(event.dataTransfer?.files ?? [])]);
    });
  }
}
