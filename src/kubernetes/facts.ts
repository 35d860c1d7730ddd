// What the Kubernetes API's own records say.
import type { PatchOperation } from '../core/json-patch.js';
import type { JsonObject } from '../core/json.js';
import type { Fact, Observation } from '../core/observation.js';
import type { Basis } from '../core/record.js';
import type { Instant } from '../core/time.js';
import type { ApiObject, Pod, ReplicaSet, Service } from './objects.js';

/** One version of an object: as it was stored, or as somebody proposed it. */
export interface ObjectFact<O extends ApiObject = ApiObject> {
  type: 'object';
  object: O;
  /** `seen`: listed, or there when a watch began; not known to have been written just then. */
  verb: 'create' | 'update' | 'delete' | 'seen';
  basis: Basis;
  subresource: string | null;
  /** Of this version if stored; of the version it would replace if not. */
  resourceVersion: bigint | null;
  /** The resourceVersion that a stored update replaced, where its record tells. */
  replaced?: bigint;
  /** The stored version that an attempt would replace. */
  old: O | null;
  /** The newest stamp in `old`. */
  oldAt: Instant | null;
  actor: string | null;
  /** A workload's field managers, each with the time of its last write: all that a watch tells of who wrote. */
  managers?: Record<string, string>;
  /** The `uid` of the AdmissionReview, which pairs it with its response. */
  review: string | null;
  /** The observation's time is the record's own. Otherwise it is the newest stamp in the object: a lower bound. */
  timed: boolean;
  /** That time is when a watch delivered it: an upper bound. */
  arrived?: true;
}

/** A webhook's answer. Its subject is its request's if they share a record, and otherwise `reviewSubject(uid)`. */
export interface ResponseFact {
  type: 'response';
  allowed: boolean;
  message: string | null;
  /** RFC 6902, from a mutating webhook. */
  patch: PatchOperation[];
}

/** An object as somebody wrote it down, which gives a workload's settings as first applied. */
export interface ManifestFact {
  type: 'manifest';
  object: ApiObject;
}

/** A write whose record does not hold the object that results. Its subject is that of the object written. */
export interface RequestFact {
  type: 'request';
  action: 'scale' | 'evict' | 'delete' | 'write';
  kind: string;
  name: string;
  /** What a write to `scale` asks for. */
  replicas: number | null;
  /** The merge patch of a workload's spec or status, where an audit log has the request and not the response. */
  patch: { spec?: JsonObject; status?: JsonObject } | null;
  /** What such a patch sets in an object of another kind. A `uid` names the object that it is meant for. */
  changes?: Partial<Pod> | Partial<ReplicaSet> | Partial<Service>;
  subresource?: string;
  basis: Basis;
  /** Of the version that it made, where the record tells. */
  resourceVersion: bigint | null;
  actor: string | null;
  review: string | null;
  timed: boolean;
}

/** An Event on a workload, or a complaint about a pod or a ReplicaSet. Events are lossy, so they only ever add to a history. */
export interface EventFact {
  type: 'event';
  uid: string | null;
  /** Of the object that it is about. */
  objectUid: string | null;
  reason: string;
  message: string;
  count: number;
  /** When it was last repeated. */
  lastAt: Instant | null;
  /** What the message says, if its controller words its Events as it does its log. */
  said: Fact | null;
}

export type ApiFact = ObjectFact | RequestFact | ResponseFact | EventFact | ManifestFact;

declare module '../core/observation.js' {
  interface FactFamilies {
    api: ApiFact;
  }
}

export const isApiFact = ({ fact: { type } }: Observation): boolean =>
  type === 'object' || type === 'request' || type === 'response' || type === 'event';

/** It shows how an object stands, and no write to it. */
export const isListed = ({ fact }: Observation): boolean => fact.type === 'object' && fact.verb === 'seen';

/** The kind in the subject of a Job's pods. They do not show that the Job is a workload: it may be an analysis's. */
export const JOB_PODS = 'JobPods';

export const reviewSubject = (uid: string): string => `AdmissionReview//${uid}`;

/** A stored version, with nothing known of the write that made it. */
export const seen = <O extends ApiObject>(object: O, resourceVersion: bigint | null): ObjectFact<O> => ({
  type: 'object',
  object,
  verb: 'seen',
  basis: 'stored',
  subresource: null,
  resourceVersion,
  old: null,
  oldAt: null,
  actor: null,
  review: null,
  timed: false,
});

/** The object of a manifest whose kind is known. */
export const objectIn = <O extends ApiObject>({ fact }: Observation): O => (fact as ManifestFact).object as O;
