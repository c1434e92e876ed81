// Reads a JSON list of flowcharts, and prints the nodes and edges that Mermaid's own parser finds in each.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");

const graphs = [];
for (const text of JSON.parse(readFileSync(0, "utf8"))) {
  const { config } = await mermaid.parse(text);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(text);
  graphs.push({ config, nodes: [...db.getVertices().values()], edges: db.getEdges() });
}
console.log(JSON.stringify(graphs));
