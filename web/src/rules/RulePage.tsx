import type { Client } from "../api/client";
import type { Rule } from "../api/types";
import { useAnswer } from "../api/useAnswer";
import { RULES } from "../route";
import { OutsideLink } from "../ui/OutsideLink";
import { Badge, Paragraphs, Problem, Prose } from "../ui/text";
import { BeforeAfter } from "./BeforeAfter";

interface Props {
  client: Client;
  id: string;
  pack: string;
  onTry: (rule: Rule) => void;
}

/** The editor has no place for a pack's settings, nor for the request options that examples give as `request.yaml`. */
function canBeTried({ category, example: { bad } }: Rule): boolean {
  return category !== "policy" && bad.length > 0 && bad.every(({ path }) => path !== "request.yaml");
}

export function RulePage({ client, id, pack, onTry }: Props) {
  const { value: rule, error } = useAnswer((signal) => client.rule(id, pack, signal), [client, id, pack]);
  return (
    <div class="page">
      <a href={RULES}>← All rules</a>
      <h1>{id}</h1>
      <Problem text={error} />
      {rule && <Details rule={rule} onTry={onTry} />}
    </div>
  );
}

function Section({ title, text }: { title: string; text: string }) {
  if (!text) return null;
  return (
    <>
      <h2>{title}</h2>
      <Paragraphs text={text} />
    </>
  );
}

function Details({ rule, onTry }: { rule: Rule } & Pick<Props, "onTry">) {
  return (
    <>
      <p class="muted">
        <Badge severity={rule.severity} /> {rule.category}
        {rule.pack && ` · a rule of ${rule.pack}`}
        {rule.locked && " · locked"}
        {rule.cfn_lint.length > 0 && ` · covers cfn-lint's ${rule.cfn_lint.join(", ")}`}
      </p>
      <p class="lead">
        <Prose text={rule.summary} />
      </p>
      <Section title="Why" text={rule.explanation} />
      <Section title="What to do" text={rule.cure} />
      {!rule.pack && <BeforeAfter example={rule.example} />}
      {rule.definitions?.map(({ file, line, text }, index) => (
        <div key={index} class="before-after">
          <figure>
            <figcaption>
              {file}, line {line}
            </figcaption>
            <pre tabIndex={0}>{text}</pre>
          </figure>
        </div>
      ))}
      {canBeTried(rule) && (
        <button class="primary" onClick={() => onTry(rule)}>
          Try it in the editor
        </button>
      )}
      {rule.refused_by && <h2>What {rule.refused_by} says</h2>}
      {rule.aws_errors.map((text) => (
        <p key={text} class="quote">
          <samp>{text.replaceAll("{}", "…")}</samp>
        </p>
      ))}
      {rule.sources.length > 0 && <h2>Sources</h2>}
      {rule.sources.map((source) => (
        <p key={source}>{source.startsWith("https://") ? <OutsideLink href={source}>{source}</OutsideLink> : source}</p>
      ))}
    </>
  );
}
