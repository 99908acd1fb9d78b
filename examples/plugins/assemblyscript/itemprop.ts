// A rank module. Microdata is written for search engines, so it tends to outlive a redesign.

import { Message, Ranking, WANTED } from "./abi";

export { sitehand_v1_alloc } from "./abi";

export function sitehand_v1_run(address: usize, size: i32): i32 {
  const message = new Message(address, size);
  const ranking = new Ranking(message.nodes);
  for (let i = 0; i < message.nodes; i++) {
    const node = message.node(i);
    const property = node.flags & WANTED ? message.attribute(node, "itemprop") : "";
    if (property == "") continue;
    const quoted = property.replaceAll("\\", "\\\\").replaceAll('"', '\\"').replaceAll("\n", "\\a ");
    ranking.propose(i, `[itemprop="${quoted}"]`, 100, "microdata", "search engines depend on it");
  }
  ranking.send();
  return 0;
}
