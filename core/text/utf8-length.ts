/** The length of well-formed text in UTF-8, without encoding it. */
export function utf8Length(text: string): number {
  let length = text.length;
  if (!/[^\0-\x7f]/.test(text)) return length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit >= 0x80) length += unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 1 : 2;
  }
  return length;
}
