/** A rule of the API server, or of a controller, that a write breaks. */
export interface FailedCheck {
  id: string;
  /** A clause: `the selector changes`. */
  text: string;
}
