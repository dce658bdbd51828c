import type { Parameter, Template } from "../api/types";
import { Select } from "../ui/Select";
import type { Values } from "./useCheck";

interface Props {
  template: Template;
  values: Values;
  onChange: (values: Values) => void;
}

/** The template's own groups in their order, then the parameters that are in none. */
function groups({ parameters, parameter_groups }: Template): { label?: string; members: Parameter[] }[] {
  const named = parameter_groups.map((group) => ({
    label: group.label,
    members: group.parameters.flatMap((name) => parameters.filter((parameter) => parameter.name === name)),
  }));
  const rest = parameters.filter((parameter) => !named.some(({ members }) => members.includes(parameter)));
  const others = { label: named.length > 0 ? "Other parameters" : undefined, members: rest };
  return [...named, others].filter(({ members }) => members.length > 0);
}

export function ParameterForm({ template, values, onChange }: Props) {
  const isFilled = template.parameters.some(({ name }) => values.get(name));
  return (
    <details class="parameters" open>
      <summary>
        Parameters{" "}
        <span class="muted">{isFilled ? "checked as one deployment" : "checked for every value they allow"}</span>
      </summary>
      {groups(template).map(({ label, members }, index) => (
        <fieldset key={index}>
          {label && <legend>{label}</legend>}
          {members.map((parameter) => (
            <Field
              key={parameter.name}
              parameter={parameter}
              value={values.get(parameter.name) ?? ""}
              onChange={(value) => onChange(new Map(values).set(parameter.name, value))}
            />
          ))}
        </fieldset>
      ))}
      {isFilled && <button onClick={() => onChange(new Map())}>Clear values</button>}
    </details>
  );
}

interface FieldProps {
  parameter: Parameter;
  value: string;
  onChange: (value: string) => void;
}

function Field({ parameter, value, onChange }: FieldProps) {
  const label = parameter.label ?? parameter.name;
  const hint = parameter.default ? `Default: ${parameter.default}` : parameter.required ? "No default" : "Default";
  const isChoice = parameter.allowed_values && !parameter.type.includes("List");
  return (
    <label class="field">
      <span>
        {label} <span class="muted">{parameter.type}</span>
      </span>
      {isChoice ? (
        <Select label={label} none={hint} options={parameter.allowed_values ?? []} value={value} onChange={onChange} />
      ) : (
        <input
          {...(parameter.no_echo ? { type: "password" } : { type: "text" })}
          aria-label={label}
          autocomplete="off"
          spellcheck={false}
          placeholder={hint}
          value={value}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
      {parameter.description && <small class="muted">{parameter.description}</small>}
    </label>
  );
}
