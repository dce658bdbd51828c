// The parts of the API that the page uses. /openapi.json describes them all.

export type Severity = "error" | "warning" | "info";

export interface Envelope {
  files: Record<string, string>;
  previous?: { files: Record<string, string> };
  parameter_sets?: ParameterSet[];
  regions?: string[];
  pack?: string;
}

export interface ParameterSet {
  name: string;
  template: string;
  parameters: Record<string, string>;
}

/** Lines and columns start at 1, and columns count Unicode scalar values. */
export interface Place {
  file: string;
  line: number;
  column?: number;
}

export interface Location extends Place {
  column: number;
  end_line: number;
  end_column: number;
}

export interface Fix {
  description: string;
  safe: boolean;
  edits: (Location & { text: string })[];
}

/** The parameter values, sets and regions to which something is limited. */
export interface Scope {
  when?: Record<string, string>;
  parameter_sets?: string[];
  regions?: string[];
}

export interface Finding extends Location, Scope {
  rule: string;
  severity: Severity;
  message: string;
  help?: string;
  aws_error?: string;
  refused_by?: string;
  related?: (Location & { message: string })[];
  path?: string;
  parameters?: string[];
  existing?: boolean;
  fix?: Fix;
  fingerprint: string;
}

export type Action = "add" | "modify" | "replace" | "remove";

export type DataFate = "lost" | "retained" | "snapshot";

export interface Change extends Place, Scope {
  stack?: string;
  resource: string;
  type: string;
  action: Action;
  certain: boolean;
  data?: DataFate;
  because: (Place & { message: string })[];
}

export interface FileRole {
  path: string;
  kind: string;
  template?: string;
  guessed?: boolean;
}

export interface Report {
  valid: boolean;
  summary: { errors: number; warnings: number; infos: number; suppressed: number; existing?: number };
  findings: Finding[];
  changes?: Change[];
  unchecked: (Place & { reason: string })[];
  files: FileRole[];
}

export interface Parameter {
  name: string;
  type: string;
  required: boolean;
  no_echo: boolean;
  default?: string;
  label?: string;
  description?: string;
  allowed_values?: string[];
}

export interface Template {
  file: string;
  parameters: Parameter[];
  parameter_groups: { label?: string; parameters: string[] }[];
}

export interface Description {
  templates: Template[];
}

export interface ExampleFile {
  path: string;
  text: string;
  marked_lines?: number[];
}

export interface Example {
  bad: ExampleFile[];
  good: ExampleFile[];
}

export interface Rule {
  id: string;
  category: string;
  severity: Severity;
  summary: string;
  explanation: string;
  cure: string;
  aws_errors: string[];
  refused_by?: string;
  cfn_lint: string[];
  sources: string[];
  example: Example;
  /** These three are for a pack's own rule, which has no example. */
  pack?: string;
  locked?: boolean;
  definitions?: { file: string; line: number; text: string }[];
}

export interface Pack {
  name: string;
  version: number;
}

export interface FirstFailure {
  resource: string;
  type?: string;
  status: string;
  time?: string;
}

export interface Explanation {
  first_failure?: FirstFailure;
  causes: Cause[];
  other_findings: Finding[];
}

export interface Cause {
  rule: string;
  kind: "rule" | "failure";
  commands: string[];
  summary: string;
  cause: string;
  cure: string;
  example: Example;
  partial: boolean;
  findings: Finding[];
}
