// Posting to the server, and telling its failures apart.

const PATIENCE_MS = 40_000;
const REASONS = {
  400: "The server refused the request; the text may be too long.",
  401: "You have been signed out.",
  403: "Your sign-in has changed.",
  404: "This article no longer exists.",
};

export class Failure extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
    // After signing in again elsewhere, this page's forms are refused until it is loaded anew.
    this.signedOut = status === 401 || status === 403;
  }
}

/** The answer's status and text. A conflict is an answer; anything else that is not a success throws. */
export async function post(url, fields) {
  let status, text;
  try {
    const response = await fetch(url, {
      method: "POST",
      body: new URLSearchParams(fields),
      headers: { "HX-Request": "true" },
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    [status, text] = [response.status, await response.text()];
  } catch {
    throw new Failure("The server could not be reached.");
  }
  if ([200, 204, 409].includes(status)) return { status, text };
  throw new Failure(status === 422 ? text : REASONS[status] ?? `The server answered with error ${status}.`, status);
}
