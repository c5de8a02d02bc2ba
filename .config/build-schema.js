// Writes the JSON Schema of a scene file, for editors, from the schemas that check a scene when it is loaded.
import { writeFileSync } from "node:fs";
import { sceneSchema } from "@trunnion/core";
import { jointSchema } from "@trunnion/joints";
import { shapeSchema } from "@trunnion/shapes";
import { toJsonSchema } from "@valibot/to-json-schema";
import * as plugins from "../plugins/standard/src/plugins.js";

const objects = Object.values(plugins).filter((plugin) => plugin.slot === "system");

const schema = toJsonSchema(sceneSchema({ shape: shapeSchema, joint: jointSchema, objects }), {
  typeMode: "input",
  // Rules that relate several fields have no counterpart in JSON Schema. Loading a scene still checks them.
  ignoreActions: ["check", "raw_check", "partial_check"],
  overrideSchema: ({ valibotSchema }) => valibotSchema.json,
});

// The kernel checks in code that a joint has a body or, as a gear, two joints.
schema.properties.joints.items.oneOf = [{ required: ["b"] }, { required: ["jointA", "jointB"] }];

const text = JSON.stringify({ $schema: schema.$schema, title: "Trunnion scene, version 1", ...schema }, null, 2);
writeFileSync(new URL("../.dist/scene.schema.json", import.meta.url), `${text}\n`);
