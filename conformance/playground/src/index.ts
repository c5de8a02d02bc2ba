/**
 * The playground as files: to serve on loopback, or to write to a folder.
 * @module playground
 */
export { type Choices, choicesOf } from "./choices.js";
export { type Server, serveSite } from "./server.js";
export { createSite, type Site, type SiteSetup, writeSite } from "./site.js";
