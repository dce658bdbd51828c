// Colours are the page's CSS variables, so one theme serves light and dark.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

function severityStyles(severity: string) {
  const colour = `var(--${severity})`;
  return {
    [`.cm-lintRange-${severity}`]: {
      background: `var(--${severity}-tint)`,
      textDecoration: `underline wavy ${colour} 1px`,
      textDecorationSkipInk: "none",
      textUnderlineOffset: "3px",
    },
    [`.cm-lint-marker-${severity}`]: { content: "normal", background: colour },
    [`.cm-diagnostic-${severity}`]: { borderLeft: `3px solid ${colour}` },
  };
}

const control = {
  background: "var(--surface)",
  color: "inherit",
  border: "1px solid var(--line)",
  borderRadius: "4px",
};

const chrome = EditorView.theme({
  "&": { height: "100%", fontSize: "13.5px", color: "var(--text)", background: "var(--surface)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "transparent" },
  "&.cm-focused .cm-activeLine, &.cm-focused .cm-activeLineGutter": { background: "var(--hover)" },
  ".cm-lint-marker": { width: "8px", height: "8px", margin: "4px 0 0 4px", borderRadius: "50%" },
  ".cm-tooltip, .cm-panels": { ...control, background: "var(--page)", fontFamily: "var(--sans)" },
  ".cm-diagnostic": { maxWidth: "32rem", padding: "6px 10px" },
  ".cm-diagnostic code": { font: "0.9em var(--mono)", color: "var(--syntax-key)" },
  ".cm-button, .cm-textfield": control,
  ".cm-panel.cm-search [name=close]": { color: "inherit" },
  ".cm-searchMatch": { background: "var(--warning-tint)", outline: "1px solid var(--warning)" },
  ...severityStyles("error"),
  ...severityStyles("warning"),
  ...severityStyles("info"),
});

const syntax = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--syntax-key)" },
  { tag: [tags.typeName, tags.labelName, tags.keyword], color: "var(--syntax-function)" },
  { tag: [tags.string, tags.number, tags.bool, tags.null], color: "var(--syntax-literal)" },
  { tag: [tags.comment, tags.punctuation], color: "var(--muted)" },
]);

export const theme = [chrome, syntaxHighlighting(syntax)];
