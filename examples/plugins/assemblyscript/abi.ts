// The calls and the record format of docs/abi.md, as far as the two modules need them.

@external("sitehand_v1", "write")
declare function hostWrite(name: usize, nameSize: i32, data: usize, dataSize: i32): i32;

@external("sitehand_v1", "fail")
declare function hostFail(message: usize, size: i32): i32;

export function sitehand_v1_alloc(size: i32): usize {
  return heap.alloc(size);
}

/** Stands in for the `abort` that AssemblyScript would import from a JavaScript host. */
export function abort(message: string | null, _file: string | null, _line: u32, _column: u32): void {
  const text = String.UTF8.encode(message ? message : "aborted");
  hostFail(changetype<usize>(text), text.byteLength);
  unreachable();
}

/** Appends to a stream. If the host refuses, it fails the call by itself. */
export function write(stream: string, data: ArrayBuffer): void {
  const name = String.UTF8.encode(stream);
  hostWrite(changetype<usize>(name), name.byteLength, changetype<usize>(data), data.byteLength);
}

export const VISIBLE: u32 = 1;
export const WANTED: u32 = 256;

/** The first 72 bytes of a row of NODE. */
@unmanaged
export class Node {
  kind: u32;
  flags: u32;
  parent: i32;
  end: i32;
  root: i32;
  number: i32;
  nth: i32;
  tag: u32;
  role: u32;
  name: u32;
  text: u32;
  ownText: u32;
  x: i32;
  y: i32;
  w: i32;
  h: i32;
  attrsStart: u32;
  attrsCount: u32;
}

const NODE_SIZE = 88;
const CAND_SIZE = 24;
const RANK_SIZE = 12;

export class Message {
  private starts: Map<string, usize> = new Map();
  readonly nodes: i32;

  constructor(address: usize, size: i32) {
    for (let at = address + 8; at < address + size; at += 8 + ((load<u32>(at, 4) + 3) & ~3)) {
      this.starts.set(String.UTF8.decodeUnsafe(at, 4), at + 8);
    }
    this.nodes = load<i32>(this.starts.get("NODE") - 4) / NODE_SIZE;
  }

  node(i: i32): Node {
    return changetype<Node>(this.starts.get("NODE") + i * NODE_SIZE);
  }

  /** A string of the tree. */
  text(id: u32): string {
    return this.stringIn("STRD", "STRE", id);
  }

  /** Empty if the node lacks it. */
  attribute(node: Node, name: string): string {
    for (let i = node.attrsStart; i < node.attrsStart + node.attrsCount; i++) {
      const pair = this.starts.get("PAIR") + i * 8;
      if (this.text(load<u32>(pair)) == name) return this.text(load<u32>(pair, 4));
    }
    return "";
  }

  /** The best selector of a wanted node, from the top document. */
  selector(i: i32): string {
    const best = this.starts.get("CAND") + load<u32>(this.starts.get("RANK") + i * RANK_SIZE) * CAND_SIZE;
    const own = this.stringIn("RSTD", "RSTE", load<u32>(best));
    const host = this.node(this.node(i).root).parent;
    return host < 0 ? own : `${this.selector(host)} >>> ${own}`;
  }

  /** The second string of META. */
  host(): string {
    const url = this.starts.get("META");
    const host = url + 4 + load<u32>(url);
    return String.UTF8.decodeUnsafe(host + 4, load<u32>(host));
  }

  private stringIn(data: string, ends: string, id: u32): string {
    if (id == 0) return "";
    const end = this.starts.get(ends) + (id - 1) * 4;
    const start = id == 1 ? 0 : load<u32>(end - 4);
    return String.UTF8.decodeUnsafe(this.starts.get(data) + start, load<u32>(end) - start);
  }
}

/** What a rank module returns, with one candidate for a node at most. */
export class Ranking {
  private rank: u32[];
  private candidates: u32[] = [];
  private strings: string[] = [];
  private ends: u32[] = [];
  private size: u32 = 0;

  constructor(nodes: i32) {
    this.rank = new Array<u32>((nodes * RANK_SIZE) / 4);
  }

  propose(node: i32, selector: string, score: u32, evidence: string, reason: string): void {
    this.rank[node * 3] = (this.candidates.length * 4) / CAND_SIZE;
    this.rank[node * 3 + 1] = 1;
    // The host counts the matches.
    const row: u32[] = [this.add(selector), 0, score, this.add(evidence), this.add(reason), 0];
    for (let i = 0; i < row.length; i++) this.candidates.push(row[i]);
  }

  send(): void {
    write("ranking", String.UTF8.encode("SHRC"));
    write("ranking", words([1]));
    section("RSTD", String.UTF8.encode(this.strings.join("")));
    section("RSTE", words(this.ends));
    section("RANK", words(this.rank));
    section("CAND", words(this.candidates));
  }

  private add(text: string): u32 {
    this.size += String.UTF8.byteLength(text);
    this.ends.push(this.size);
    return this.strings.push(text);
  }
}

function words(values: u32[]): ArrayBuffer {
  return values.buffer.slice(0, values.length * 4);
}

function section(tag: string, payload: ArrayBuffer): void {
  write("ranking", String.UTF8.encode(tag));
  write("ranking", words([payload.byteLength]));
  write("ranking", payload);
  write("ranking", new ArrayBuffer(-payload.byteLength & 3));
}
