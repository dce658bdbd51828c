/** Why a request got no answer. */
export class RequestError extends Error {
  constructor(
    message: string,
    /** The least time to wait, in ms, if the same request may succeed later. */
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}

export function isTransient(error: unknown): error is RequestError & { retryAfter: number } {
  return error instanceof RequestError && error.retryAfter !== undefined;
}

const TRANSIENT_CODES = ["slow_client", "rate_limited", "overloaded"];

export async function refusal(response: Response): Promise<RequestError> {
  const { status, headers } = response;
  // A proxy's error page is not a problem document.
  const problem = (await response.json().catch(() => null)) as { code?: unknown; detail?: unknown } | null;
  const message = typeof problem?.detail === "string" ? problem.detail : `The service answered with status ${status}.`;
  const isWorthRetrying =
    typeof problem?.code === "string"
      ? TRANSIENT_CODES.includes(problem.code)
      : status >= 500 || status === 408 || status === 429;
  if (!isWorthRetrying) return new RequestError(message);
  return new RequestError(message, (Number(headers.get("Retry-After")) || 0) * 1000);
}
