// Gives a text that was read as UTF-8 the bytes back that it could not read.

const BYTE_ORDER_MARK = Buffer.from("\uFEFF");
const NOT_ASCII = /[\u0080-\uFFFF]/;
/** Without its indent, which formatting may have changed. */
const LINE = /[^ \t\r\n][^\r\n]*/g;

/** The lines with bytes above 127, in order, by what they look like when read as UTF-8. A character is a byte. */
function linesByLook(original: Buffer): Map<string, string[]> {
  const lines = new Map<string, string[]>();
  for (const [line] of original.toString("latin1").matchAll(LINE)) {
    if (NOT_ASCII.test(line)) {
      const look = Buffer.from(line, "latin1").toString("utf8");
      const alike = lines.get(look) ?? [];
      alike.push(line);
      lines.set(look, alike);
    }
  }
  return lines;
}

/**
 * The bytes of an edited text, with the names of its original. Undefined if that would take a guess: when one of
 * several lines that look alike was copied or deleted, or such a line was edited at all. Replace in Files miscounts
 * the columns after bytes that it cannot read, so an edit there may have hit the name.
 */
export function withOriginalNames(text: string, original: Buffer): Buffer | undefined {
  const mark = original.subarray(0, 3).equals(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : Buffer.alloc(0);
  const lines = linesByLook(original.subarray(mark.length));
  const used = new Map<string, number>();
  const restored = text.replace(LINE, (look) => {
    if (!NOT_ASCII.test(look)) {
      return look;
    }
    const [alike, count] = [lines.get(look) ?? [], used.get(look) ?? 0];
    used.set(look, count + 1);
    return alike[count] ?? alike[0] ?? "";
  });
  const isCertain = [...used].every(([look, count]) => {
    const alike = lines.get(look) ?? [];
    return alike.length === count || new Set(alike).size === 1;
  });
  return isCertain ? Buffer.concat([mark, Buffer.from(restored, "latin1")]) : undefined;
}
