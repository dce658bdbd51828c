import type { Finding, Fix, Place, Scope } from "../api/types";
import { ruleAddress } from "../route";
import { Badge, Prose } from "./text";

export type Jump = (place: Place) => void;

export function PlaceButton({ place, onJump }: { place: Place; onJump: Jump }) {
  return (
    <button class="place" onClick={() => onJump(place)}>
      {place.file}:{place.line}
    </button>
  );
}

/** What must be so for a finding to hold, or a change to happen. */
export function Circumstances({ of: { when = {}, parameter_sets = [], regions = [] } }: { of: Scope }) {
  const all: [string, string[]][] = [
    ["When", Object.entries(when).map(([name, value]) => `${name} = ${value || '""'}`)],
    ["With", parameter_sets],
    ["In", regions],
  ];
  return (
    <>
      {all
        .filter(([, items]) => items.length > 0)
        .map(([word, items]) => (
          <p key={word} class="aside">
            <b>{word}</b> {items.join(", ")}
          </p>
        ))}
    </>
  );
}

interface Props {
  finding: Finding;
  onJump: Jump;
  onFix?: (fix: Fix) => void;
}

export function FindingCard({ finding, onJump, onFix }: Props) {
  const { fix } = finding;
  // The whole card is a target for the mouse, but its controls keep their own meaning and its text can be selected.
  const jump = ({ target }: MouseEvent) => {
    const isOnControl = target instanceof Element && target.closest("a, button");
    if (!isOnControl && getSelection()?.isCollapsed) onJump(finding);
  };
  return (
    <article class={`card finding ${finding.severity}`} onClick={jump}>
      <header>
        <Badge severity={finding.severity} />
        <PlaceButton place={finding} onJump={onJump} />
        {finding.existing && (
          <span class="badge neutral" title="The deployed version has this too">
            existing
          </span>
        )}
        <a class="rule" href={ruleAddress(finding.rule)}>
          {finding.rule}
        </a>
      </header>
      <p class="message">
        <Prose text={finding.message} />
      </p>
      {finding.help && (
        <p>
          <Prose text={finding.help} />
        </p>
      )}
      <Circumstances of={finding} />
      {finding.aws_error && (
        <p class="aside">
          <b>{finding.refused_by} says</b> <samp>{finding.aws_error}</samp>
        </p>
      )}
      {finding.related?.map((related, index) => (
        <p key={index} class="aside">
          <PlaceButton place={related} onJump={onJump} /> <Prose text={related.message} />
        </p>
      ))}
      {fix && onFix && (
        <p class="fix">
          <button onClick={() => onFix(fix)}>
            Fix: <Prose text={fix.description} />
          </button>
          {!fix.safe && <span class="muted">Check that this is what you meant.</span>}
        </p>
      )}
    </article>
  );
}
