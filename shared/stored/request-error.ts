import { UserError } from '../errors.ts';

export type RefusalStatus = 400 | 404 | 405 | 409 | 413 | 503;

/** A question that cannot be answered as it was asked, with the HTTP status that says why. */
export class RequestError extends UserError {
  readonly status: RefusalStatus;

  constructor(status: RefusalStatus, message: string) {
    super(message);
    this.status = status;
  }
}
