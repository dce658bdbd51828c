import type { Fix, Place, Report } from "../api/types";
import { FindingCard, PlaceButton } from "../ui/FindingCard";
import { count, Prose } from "../ui/text";

function verdict({ summary, unchecked, valid }: Report): { tone: string; words: string } {
  const counts = { error: summary.errors, warning: summary.warnings, info: summary.infos };
  const parts = Object.entries(counts).flatMap(([noun, number]) => (number > 0 ? count(number, noun) : []));
  if (valid) parts.unshift("No errors");
  if (unchecked.length > 0) parts.push(`${unchecked.length} not checked`);
  const hasDoubts = summary.warnings + unchecked.length > 0;
  return { tone: !valid ? "error" : hasDoubts ? "warning" : "passed", words: parts.join(", ") };
}

export function Verdict({ report, hasFailed }: { report: Report | undefined; hasFailed: boolean }) {
  const { tone, words } = report ? verdict(report) : { tone: "", words: hasFailed ? "Not checked" : "Checking…" };
  return (
    <h1 class={`verdict ${tone}`}>
      <span role="status">{words}</span>
    </h1>
  );
}

interface Props {
  report: Report;
  onJump: (place: Place) => void;
  onFix: (fix: Fix) => void;
}

export function Results({ report, onJump, onFix }: Props) {
  const { findings, unchecked, summary } = report;
  const unlisted = summary.errors + summary.warnings + summary.infos - findings.length;
  const ignored = report.files.filter(({ kind }) => kind === "other");
  return (
    <>
      {findings.length + unchecked.length === 0 && <p class="empty">Nothing found that CloudFormation would refuse.</p>}
      {findings.map((finding, index) => (
        <FindingCard key={`${finding.fingerprint} ${index}`} finding={finding} onJump={onJump} onFix={onFix} />
      ))}
      {unlisted > 0 && <p class="muted">{count(unlisted, "more finding")} not listed.</p>}
      {summary.suppressed > 0 && <p class="muted">{count(summary.suppressed, "finding")} silenced.</p>}
      {unchecked.length + ignored.length > 0 && (
        <section class="card unchecked">
          <h2>Not checked</h2>
          {unchecked.map((entry, index) => (
            <p key={index}>
              <PlaceButton place={entry} onJump={onJump} /> <Prose text={entry.reason} />
            </p>
          ))}
          {ignored.map(({ path }) => (
            <p key={path}>
              <code>{path}</code> is not a template, a parameter file, Terraform or a CDK manifest.
            </p>
          ))}
        </section>
      )}
    </>
  );
}
