// Pages live in the address's fragment, so the service needs one route for them all.

import { useEffect, useState } from "preact/hooks";

export const CHECK = "#/";
export const EXPLAIN = "#/explain";
export const RULES = "#/rules";

export function ruleAddress(id: string): string {
  return `${RULES}/${encodeURIComponent(id)}`;
}

export interface Route {
  page: typeof CHECK | typeof EXPLAIN | typeof RULES;
  rule?: string;
}

function parse(fragment: string): Route {
  if (fragment === EXPLAIN) return { page: EXPLAIN };
  if (!fragment.startsWith(RULES)) return { page: CHECK };
  try {
    return { page: RULES, rule: decodeURIComponent(fragment.slice(RULES.length + 1)) };
  } catch {
    return { page: RULES };
  }
}

export function useRoute(): Route {
  const [fragment, setFragment] = useState(location.hash);
  useEffect(() => {
    const follow = () => setFragment(location.hash);
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return parse(fragment);
}
