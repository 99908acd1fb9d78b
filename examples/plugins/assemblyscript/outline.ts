// A serialize module. It adds outline.txt: the page's headings, indented by level, each with its selector.

import { Message, VISIBLE, WANTED, write } from "./abi";

export { sitehand_v1_alloc } from "./abi";

const LEVELS = ["h1", "h2", "h3", "h4", "h5", "h6"];

export function sitehand_v1_run(address: usize, size: i32): i32 {
  const message = new Message(address, size);
  writeLine(message.host());
  for (let i = 0; i < message.nodes; i++) {
    const node = message.node(i);
    const level = node.flags & WANTED && node.flags & VISIBLE ? LEVELS.indexOf(message.text(node.tag)) : -1;
    if (level >= 0) writeLine(`${"  ".repeat(level)}${message.text(node.name)}: ${message.selector(i)}`);
  }
  return 0;
}

function writeLine(line: string): void {
  write("outline.txt", String.UTF8.encode(`${line}\n`));
}
