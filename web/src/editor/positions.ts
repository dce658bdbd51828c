// The service counts columns in Unicode scalar values, after any byte order mark. The editor counts UTF-16 units.

import type { Text } from "@codemirror/state";
import type { Location, Place } from "../api/types";

/** A place past the end of its line or of the text is taken for that end. */
function offset(text: Text, lineNumber: number, column: number): number {
  if (lineNumber > text.lines) return text.length;
  const line = text.line(Math.max(lineNumber, 1));
  let units = line.number === 1 && line.text.startsWith("\uFEFF") ? 1 : 0;
  for (let scalar = 1; scalar < column && units < line.length; scalar++) {
    units += (line.text.codePointAt(units) ?? 0) > 0xffff ? 2 : 1;
  }
  return line.from + units;
}

export function range(text: Text, place: Place | Location): { from: number; to: number } {
  const from = offset(text, place.line, place.column ?? 1);
  return { from, to: "end_line" in place ? offset(text, place.end_line, place.end_column) : from };
}
