import { useEffect, useMemo, useState } from "preact/hooks";
import { isTransient } from "./errors";

export interface Answer<T> {
  value?: T;
  error?: string;
  /** The newest value there has been, which outlasts an error. */
  lastValue?: T;
  /** The inputs have changed since: `value` and `error` are about the earlier ones. */
  isStale: boolean;
}

/** How long typing must rest before the service is asked. */
export const TYPING_PAUSE = 200;

const FIRST_RETRY_PAUSE = 1000;
const LONGEST_RETRY_PAUSE = 10_000;

/**
 * Asks again whenever an input changes, once they have rested for `delay` ms, and after a transient failure.
 * Late answers are dropped.
 */
export function useAnswer<T>(ask: (signal: AbortSignal) => Promise<T>, inputs: unknown[], delay = 0): Answer<T> {
  const question = useMemo(() => ask, inputs);
  const [last, setLast] = useState<{ question?: typeof ask; value?: T; error?: string }>({});

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const attempt = async (pause: number) => {
      try {
        const value = await question(signal);
        if (!signal.aborted) setLast({ question, value });
      } catch (failure) {
        if (signal.aborted) return;
        let error = failure instanceof Error ? failure.message : String(failure);
        if (isTransient(failure)) {
          error = `${error.replace(/\.$/, "")}. Trying again…`;
          const nextPause = Math.min(pause * 2, LONGEST_RETRY_PAUSE);
          timer = setTimeout(() => void attempt(nextPause), Math.max(pause, failure.retryAfter));
        }
        setLast(({ value }) => ({ question, value, error }));
      }
    };
    let timer = setTimeout(() => void attempt(FIRST_RETRY_PAUSE), delay);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [question, delay]);

  const { value, error } = last;
  return { value: error ? undefined : value, error, lastValue: value, isStale: last.question !== question };
}
