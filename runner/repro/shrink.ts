const isBlank = (line: string): boolean => line.trim() === "";
const indentOf = (line: string): number => line.search(/\S/);
const CLOSER = /^\s*(?:[)\]}]|end\b)/;

export const countLines = (text: string): number =>
  text.split("\n").filter((line) => !isBlank(line)).length;

/** A line, the deeper lines under it, and any line that closes them. */
interface Block {
  start: number;
  end: number;
}

function blocksIn(lines: readonly string[], from: number, to: number): Block[] {
  const blocks: Block[] = [];
  let depth = Number.POSITIVE_INFINITY;
  for (let index = from; index < to; index++) {
    const line = lines[index] as string;
    if (isBlank(line)) continue;
    const open = blocks.at(-1);
    if (open && (indentOf(line) > depth || CLOSER.test(line))) open.end = index + 1;
    else if (!CLOSER.test(line)) {
      blocks.push({ start: index, end: index + 1 });
      depth = indentOf(line);
    }
  }
  return blocks;
}

function innerEnd(lines: readonly string[], { start, end }: Block): number {
  const closes = indentOf(lines[end - 1] as string) <= indentOf(lines[start] as string);
  return closes ? end - 1 : end;
}

/**
 * Drops each line that `stillProves` can do without, while `mayTry` allows. A line goes together
 * with the block that it opens, and the last goes first, so that a use goes before its definition.
 */
export async function shrinkLines(
  text: string,
  stillProves: (candidate: string) => Promise<boolean>,
  mayTry: () => boolean,
): Promise<string> {
  const lines = text.split("\n");
  let kept = lines.map(() => true);
  const textOf = (mask: boolean[]): string => lines.filter((_, index) => mask[index]).join("\n");

  async function visit(from: number, to: number): Promise<void> {
    for (const block of blocksIn(lines, from, to).reverse()) {
      if (!mayTry()) return;
      const without = [...kept].fill(false, block.start, block.end);
      if (await stillProves(textOf(without))) kept = without;
      else await visit(block.start + 1, innerEnd(lines, block));
    }
  }
  await visit(0, lines.length);
  return textOf(kept);
}
