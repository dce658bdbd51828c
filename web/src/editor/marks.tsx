import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { render } from "preact";
import type { Finding } from "../api/types";
import { Prose } from "../ui/text";
import { range } from "./positions";

/** A finding as the editor's underline, gutter dot and tooltip. */
export function toMark(text: Text, finding: Finding): Diagnostic {
  const message = [finding.message, finding.help ?? ""].join("\n").trim();
  const renderMessage = () => {
    const element = document.createElement("span");
    render(<Prose text={message} />, element);
    return element;
  };
  return { ...range(text, finding), severity: finding.severity, source: finding.rule, message, renderMessage };
}
