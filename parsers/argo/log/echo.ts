// The copy of a Kubernetes Event that the controller's event recorder prints.

export interface Echo {
  kind: string;
  /** Undefined where a paste has them cut out. */
  namespace: string | undefined;
  name: string | undefined;
  warning: boolean;
  reason: string;
  text: string;
}

/** A message that was cut out of its line may keep its escaped quotes. */
const ECHO =
  /^Event\(v1\.ObjectReference\{Kind:\\?"(Rollout|AnalysisRun|Experiment)\\?",(?: Namespace:\\?"([^"\\]*)\\?",)?(?: Name:\\?"([^"\\]*)\\?",)?[^}]*\}\): type: '(\w*)' reason: '([^']*)' /;

export function echoIn(message: string): Echo | null {
  const match = message.startsWith('Event(') ? ECHO.exec(message) : null;
  if (!match) return null;
  const [head, kind = '', namespace, name, type, reason = ''] = match;
  return { kind, namespace, name, warning: type === 'Warning', reason, text: message.slice(head.length) };
}
