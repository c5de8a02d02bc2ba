// Both are CommonJS, which Node requires three times as fast as it imports. The container is the same either way.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
require("reflect-metadata");

export const { container, inject, injectable } = require("tsyringe");
