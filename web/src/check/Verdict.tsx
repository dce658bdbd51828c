import type { Answer } from "../api/useAnswer";
import { count } from "../ui/text";
import type { Checked } from "./useCheck";

/** Only a current answer, on some template, with nothing left out, is green. */
function verdict({ value: checked, isStale }: Answer<Checked>): { tone: string; words: string } {
  if (isStale) return { tone: "", words: "Checking…" };
  if (!checked) return { tone: "warning", words: "Not checked" };
  const { report, gaps, hasTemplate, isOnlyNew, lacksDeployed } = checked;
  const { summary, valid } = report;
  if (valid && !hasTemplate) return { tone: "warning", words: "No template to check" };

  const kind = isOnlyNew ? "new " : "";
  const counts = { error: summary.errors, warning: summary.warnings, info: summary.infos };
  const parts = Object.entries(counts).flatMap(([noun, number]) => (number > 0 ? count(number, kind + noun) : []));
  if (valid) parts.unshift(`No ${kind}errors`);
  if (gaps.length > 0) parts.push(`${gaps.length} not checked`);
  if (lacksDeployed) parts.push("not compared yet");
  const hasDoubts = summary.warnings + gaps.length > 0 || lacksDeployed;
  return { tone: !valid ? "error" : hasDoubts ? "warning" : "passed", words: parts.join(", ") };
}

export function Verdict({ answer }: { answer: Answer<Checked> }) {
  const { tone, words } = verdict(answer);
  return (
    <h1 class={`verdict ${tone}`}>
      <span role="status">{words}</span>
    </h1>
  );
}
