import { useMemo } from "preact/hooks";
import type { FileRole, Fix } from "../api/types";
import { FindingCard, type Jump, PlaceButton } from "../ui/FindingCard";
import { count, Prose } from "../ui/text";
import type { Gap } from "./gaps";
import type { Checked } from "./useCheck";

interface Props {
  checked: Checked;
  isStale: boolean;
  onJump: Jump;
  onFix: (fix: Fix) => void;
}

export function Results({ checked, isStale, onJump, onFix }: Props) {
  const { report, gaps, hasTemplate, isOnlyNew, lacksDeployed } = checked;
  const { findings, summary } = report;
  const unlisted = summary.errors + summary.warnings + summary.infos - findings.length;
  const hidden = isOnlyNew ? (summary.existing ?? 0) : 0;
  const isClean = findings.length + gaps.length + hidden === 0 && hasTemplate && !lacksDeployed;
  // There may be a thousand, and each keystroke renders the page.
  const cards = useMemo(
    () =>
      findings.map((finding, index) => (
        <FindingCard key={`${finding.fingerprint} ${index}`} finding={finding} onJump={onJump} onFix={onFix} />
      )),
    [findings, onJump, onFix],
  );
  return (
    <>
      {isClean && <p class={isStale ? "empty stale" : "empty"}>Nothing found that CloudFormation would refuse.</p>}
      {report.valid && !hasTemplate && (
        <p class="hint">None of these files is a template, or Terraform that holds one. Add the template.</p>
      )}
      {cards}
      {unlisted > 0 && <p class="muted">{count(unlisted, "more finding")} not listed.</p>}
      {summary.suppressed > 0 && <p class="muted">{count(summary.suppressed, "finding")} silenced.</p>}
      <Gaps gaps={gaps} onJump={onJump} />
      <Pairings files={report.files} onJump={onJump} />
    </>
  );
}

function Gaps({ gaps, onJump }: { gaps: Gap[]; onJump: Jump }) {
  if (gaps.length === 0) return null;
  return (
    <section class="card unchecked">
      <h2>Not checked</h2>
      {gaps.map((gap, index) => (
        <p key={index}>
          <PlaceButton place={gap} onJump={onJump} /> <Prose text={gap.reason} />
        </p>
      ))}
    </section>
  );
}

function Pairings({ files, onJump }: { files: FileRole[]; onJump: Jump }) {
  const pairs = files.flatMap(({ path, template, guessed }) => (template ? { path, template, guessed } : []));
  if (pairs.length === 0) return null;
  const link = (file: string) => (
    <button class="place" onClick={() => onJump({ file, line: 1 })}>
      {file}
    </button>
  );
  return (
    <section class="card pairings">
      <h2>Parameter files</h2>
      {pairs.map(({ path, template, guessed }) => (
        <p key={path}>
          {link(path)} went with {link(template)} {guessed && <span class="badge warning">a guess</span>}
        </p>
      ))}
    </section>
  );
}
