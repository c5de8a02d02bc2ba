import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";
import { PAGE_FOLDER, type Site } from "./site.js";

/** A playground that is being served. */
export interface Server {
  readonly url: string;
  close(): Promise<void>;
}

const LOOPBACK = "127.0.0.1";
/** A page from elsewhere can reach loopback through a name of its own, and would then send that name. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const HEADERS = new Map([
  // An isolated page has a finer clock to time steps by.
  ["Cross-Origin-Opener-Policy", "same-origin"],
  ["Cross-Origin-Embedder-Policy", "require-corp"],
  ["Cross-Origin-Resource-Policy", "same-origin"],
  ["X-Content-Type-Options", "nosniff"],
  ["Cache-Control", "no-cache"],
]);

/** Serves the page and a site's files, and nothing else, on loopback. Port 0 takes any that is free. */
export async function serveSite(site: Site, port: number): Promise<Server> {
  // It lists the folder once, now, and answers only for the names in that list.
  const servePage = sirv(PAGE_FOLDER, { etag: true });
  const server = createServer((request, response) => {
    response.setHeaders(HEADERS);
    if (!OWN_HOST.test(request.headers.host ?? "")) return void response.writeHead(403).end();
    if (request.method !== "GET" && request.method !== "HEAD") return void response.writeHead(405).end();
    const name = request.url?.slice(1) ?? "";
    if (!site.has(name)) return servePage(request, response);
    const type = name.endsWith(".json") ? "application/json" : "text/javascript";
    response.writeHead(200, { "Content-Type": `${type}; charset=utf-8` }).end(site.get(name));
  });
  await once(server.listen(port, LOOPBACK), "listening");
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
