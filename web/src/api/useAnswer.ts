import { useEffect, useMemo, useState } from "preact/hooks";

export interface Answer<T> {
  value?: T;
  error?: string;
  /** The inputs have changed since: `value` and `error` are about the earlier ones. */
  isStale: boolean;
}

/** Asks again whenever an input changes, once they have rested for `delay` ms. Late answers are dropped. */
export function useAnswer<T>(ask: (signal: AbortSignal) => Promise<T>, inputs: unknown[], delay = 0): Answer<T> {
  const question = useMemo(() => ask, inputs);
  const [last, setLast] = useState<{ question?: typeof ask; value?: T; error?: string }>({});

  useEffect(() => {
    const controller = new AbortController();
    const settle = (outcome: { value: T } | { error: string }) => {
      if (!controller.signal.aborted) setLast({ question, ...outcome });
    };
    const timer = setTimeout(() => {
      question(controller.signal).then(
        (value) => settle({ value }),
        (error: unknown) => settle({ error: error instanceof Error ? error.message : String(error) }),
      );
    }, delay);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [question, delay]);

  return { value: last.value, error: last.error, isStale: last.question !== question };
}

/** How long typing must rest before the service is asked. */
export const TYPING_PAUSE = 200;
