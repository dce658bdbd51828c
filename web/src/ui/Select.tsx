interface Props {
  label: string;
  /** What the empty value is called. */
  none: string;
  options: string[];
  value: string;
  onChange: (value: string) => void;
}

export function Select({ label, none, options, value, onChange }: Props) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      <option value="">{none}</option>
      {options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}
