import type { Failure } from '../runtime/client.js';

export interface ApiError extends Error {
  readonly code: number;
  /** As the server gives it: `NotFound`, `Conflict`, `AlreadyExists`, `Invalid`, and so on. */
  readonly reason: string;
}

/** Its fields are enumerable, so that it can be copied into an object or a context. It has no stack, which is slow to take. */
export const apiErrorOf = ({ message, code = 500, reason = 'Unknown' }: Failure): ApiError =>
  Object.assign(Object.create(Error.prototype), { name: 'ApiError', message, code, reason });

/** Whether a call failed, and with `reason` whether for that reason. */
export function isApiError(error: unknown, reason?: string): error is ApiError {
  const { name, reason: given } = Object(error) as Partial<ApiError>;
  return name === 'ApiError' && (reason ?? given) === given;
}
